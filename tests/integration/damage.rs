//! Damaged input, and input past a limit. The rest is always judged.

use crate::support::*;

const MACHINE: &str =
    "apiVersion: machine.openshift.io/v1beta1\nkind: Machine\nmetadata: {name: m}\n";

/// Beside a good file and, where the system has one, under a cap on memory.
fn refused(bytes: &[u8], words: &str) {
    let scratch = Scratch::with("bad", bytes);
    scratch.write("good.yaml", example("azure.yaml"));
    let mut command = scratch.command("audit bad good.yaml");
    if cfg!(target_os = "linux") {
        command = scratch.program("sh");
        command
            .args([
                "-c",
                "ulimit -d 600000; exec kubectl-drift audit bad good.yaml",
            ])
            .env("RAYON_NUM_THREADS", "2");
    }
    command
        .run()
        .expect(2)
        .says("bad")
        .says(words)
        .says("capz/plan-false-drift")
        .keeps_secrets();
}

#[test]
fn eight_layers_are_read_and_nine_are_refused() {
    let eight = (0..8).fold(example("gardener.yaml").into_bytes(), |bytes, _| {
        gzip(&bytes)
    });
    Scratch::with("a", &eight).drift("audit a").expect(1);
    refused(&gzip(&eight), "limit of 8 layers");
}

#[test]
fn a_bomb_is_refused() {
    refused(&gzip(&vec![0; 1 << 20]).repeat(300), "expansion limit");
    // Tiny documents are the slowest to parse. Only the strongest level packs them past the limit.
    let mut tiny = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::best());
    std::io::Write::write_all(&mut tiny, &b"---\n".repeat(1 << 20)).unwrap();
    refused(&tiny.finish().unwrap().repeat(100), "expansion limit");
    let aliases: String = (1..12)
        .map(|level| {
            format!(
                "a{level}: &a{level} [{}]\n",
                format!("*a{},", level - 1).repeat(9)
            )
        })
        .collect();
    refused(
        format!("{MACHINE}a0: &a0 x\n{aliases}").as_bytes(),
        "limit of 1,000,000",
    );
}

#[test]
fn an_object_past_the_size_limit_is_refused() {
    // Enough that does not compress keeps it under the limit on expansion.
    let noise: String = (0..8000_u64)
        .map(|number| format!("{:x}", number.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 52))
        .collect();
    let chunk = gzip(format!("{noise}{}", "a".repeat(1 << 20)).as_bytes());
    refused(
        &[
            gzip(format!("{MACHINE}spec: ").as_bytes()),
            chunk.repeat(260),
        ]
        .concat(),
        "size limit of 256 MiB",
    );
}

#[test]
fn a_machine_state_past_the_size_limit_is_refused() {
    use base64::prelude::*;
    let state = BASE64_STANDARD.encode(gzip(&vec![b' '; 1 << 20]).repeat(257));
    let head = "apiVersion: core.gardener.cloud/v1beta1\nkind: ShootState\nmetadata: {name: s, namespace: garden}\n";
    refused(
        format!("{head}spec: {{gardener: [{{type: machine-state, data: {{state: {state}}}}}]}}")
            .as_bytes(),
        "size limit",
    );
}

#[test]
fn nesting_is_read_to_128_levels() {
    let nested = |levels: usize| format!("{}{}", "[".repeat(levels - 1), "]".repeat(levels - 1));
    let json = |levels| {
        format!(
            r#"{{"apiVersion": "machine.openshift.io/v1beta1", "kind": "Machine", "metadata": {{"name": "m"}}, "x": {}}}"#,
            nested(levels)
        )
    };
    let yaml = |levels| format!("{MACHINE}x: {}", nested(levels));
    for write in [&json as &dyn Fn(usize) -> String, &yaml] {
        Scratch::with("a", write(128)).drift("audit a").expect(0);
        refused(write(129).as_bytes(), "nesting limit");
        refused(write(100_000).as_bytes(), "nesting limit");
    }
}

#[test]
fn text_that_does_not_parse_is_named_but_never_quoted() {
    refused(
        format!("{MACHINE}spec: \"{}\n\tx: [", CANARIES[0]).as_bytes(),
        "not valid YAML",
    );
    refused(
        format!("{MACHINE}spec:\n  a: 1\n{}\n  b: 2\n", CANARIES[0]).as_bytes(),
        "not valid YAML",
    );
    refused(
        &as_list(&[mock::pool("a"), mock::pool("b")]).as_bytes()[..1200],
        "cut",
    );
    refused(br#"{"apiVersion": "machine.openshift.io/v1beta1", "kind": "MachineList", "metadata": {"continue": "x"}, "items": []}"#, "more pages");
}

#[test]
fn a_wrong_checksum_is_named_wherever_the_stream_is_read_ahead() {
    let one_line = serde_json::to_vec(&mock::pool("a")).unwrap();
    let shapes = [
        one_line.clone(),
        [&one_line[..], b"\n"].concat(),
        gzip(&one_line),
        tar(&[("a.json", &one_line)]),
    ];
    // Stored, so that the inner layer is longer than what is read for its signature.
    let mut stored = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::none());
    std::io::Write::write_all(&mut stored, &one_line).unwrap();
    for inner in shapes.into_iter().chain([stored.finish().unwrap()]) {
        let mut packed = gzip(&inner);
        Scratch::with("a", &packed).drift("audit a").expect(1);
        let checksum = packed.len() - 8;
        packed[checksum] ^= 1;
        refused(&packed, "damaged");
    }
}

#[test]
fn a_damaged_file_is_counted_once() {
    let packed = gzip(example("gardener.yaml").as_bytes());
    for cut in [1, 8] {
        Scratch::with("a", &packed[..packed.len() - cut])
            .drift("audit a")
            .expect(2)
            .says("in 1 file ");
    }
}

#[test]
fn a_tar_that_ends_between_members_is_cut() {
    let whole = tar(&[("a.yaml", example("gardener.yaml").as_bytes())]);
    Scratch::with("a.tar", &whole[..whole.len() - 1024])
        .drift("audit a.tar")
        .expect(2)
        .says("cut")
        .says("gardener/zone-annotation-missing");
}

#[test]
fn a_warning_in_the_middle_of_an_object_does_not_cut_it_short() {
    let noisy = example("openshift.yaml").replace(
        "      instanceType: m6i.4x",
        "W1225 03:55:44.95 1 warn.go:7] slow\n\n      instanceType: m6i.4x",
    );
    assert_eq!(
        verdicts(&Scratch::with("a", noisy).report("audit a")),
        verdicts(&Scratch::with("a", example("openshift.yaml")).report("audit a"))
    );
}

#[test]
fn an_object_with_a_damaged_start_or_a_hole_is_never_passed_over() {
    let master = example("openshift.yaml")
        .split("---\n")
        .nth(2)
        .unwrap()
        .to_owned();
    refused(&master.as_bytes()[1..], "no apiVersion");
    refused(format!(" {master}").as_bytes(), "no kind");
    refused(
        &master.as_bytes()[..master.find("Machine").unwrap() + 4],
        "no kind",
    );
    refused(
        master
            .replace("      instanceType", "...\n      instanceType")
            .as_bytes(),
        "cut",
    );
    refused(
        master
            .replace("      instanceType", "--More--\n\n      instanceType")
            .as_bytes(),
        "not valid YAML",
    );
    refused(
        master
            .lines()
            .map(|line| format!("03:55:44 {line}\n"))
            .collect::<String>()
            .as_bytes(),
        "what stands before them",
    );
}
