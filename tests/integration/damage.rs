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
    // No one layer is past the limit.
    let once = gzip(&[&[0; 1 << 20][..], &noise(3000)].concat());
    refused(&gzip(&once.repeat(4)).repeat(70), "expansion limit");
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

/// Text that does not compress, which keeps what lies around it under the limit on expansion.
fn noise(length: u64) -> Vec<u8> {
    let digest =
        |number: u64| aws_lc_rs::digest::digest(&aws_lc_rs::digest::SHA256, &number.to_le_bytes());
    let letters = (0..length).map(|number| b'a' + digest(number).as_ref()[0] % 26);
    letters.collect()
}

#[test]
fn millions_of_tiny_documents_are_refused_and_the_next_member_is_judged() {
    let tiny = gzip(&b"---\n".repeat(1 << 18)).repeat(9);
    let members = [
        ("tiny.gz", &tiny[..]),
        ("next.gz", &gzip(example("azure.yaml").as_bytes())),
    ];
    Scratch::with("a", tar(&members))
        .drift("audit a")
        .expect(2)
        .says("a!tiny.gz")
        .says("2,000,000 documents")
        .says("capz/plan-false-drift");
}

#[test]
fn an_objects_nodes_count_towards_its_size() {
    let head = r#"{"apiVersion": "machine.openshift.io/v1beta1", "kind": "Machine", "x": ["#;
    let json = format!("{head}{}0]}}", r#"{"a":0},"#.repeat(400_000));
    refused(json.as_bytes(), "once its nodes are counted");
    let copies = format!(
        "{MACHINE}a: &a [{}]\nb: [{}]",
        "{},".repeat(1000),
        "*a,".repeat(400)
    );
    refused(copies.as_bytes(), "once its nodes are counted");
}

#[test]
fn the_limit_on_aliases_holds_for_a_files_documents_together() {
    let document = format!(
        "---\n{MACHINE}status:\n  a: &a [{}]\n  b: [{}]\n",
        "0,".repeat(1000),
        "*a,".repeat(501)
    );
    refused(document.repeat(2).as_bytes(), "limit of 1,000,000");
}

#[test]
fn a_list_may_not_wait_for_its_kind_without_end() {
    let items = r#"{"metadata":0},"#.repeat(500_002);
    refused(
        format!(r#"{{"items": [{items}null]}}"#).as_bytes(),
        "limit of 500,000 items",
    );
}

#[test]
fn an_object_past_the_size_limit_is_refused() {
    let chunk = gzip(&[noise(5000), vec![b'a'; 1 << 20]].concat());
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
        refused(write(20_000).as_bytes(), "nesting limit");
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
            .drift("audit a -o html")
            .expect(2)
            .says("in 1 file ");
    }
}

#[test]
fn a_tar_that_ends_between_members_is_cut() {
    let whole = tar(&[("a.yaml", example("azure.yaml").as_bytes())]);
    Scratch::with("a.tar", &whole[..whole.len() - 1024])
        .drift("audit a.tar")
        .expect(2)
        .says("cut")
        .says("CAPZ loses the image's purchase plan");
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
