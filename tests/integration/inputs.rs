//! Layers, labels and copies. The dump formats are in the cases.

use crate::support::*;
use std::io::Write;

fn zip(name: &str, bytes: &[u8]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    archive
        .start_file(name, zip::write::SimpleFileOptions::default())
        .unwrap();
    archive.write_all(bytes).unwrap();
    archive.finish().unwrap().into_inner()
}

#[test]
fn every_layer_is_peeled_by_its_bytes_from_a_file_or_a_pipe() {
    let plain = example("openshift.yaml");
    let expected = verdicts(&Scratch::with("a", &plain).report("audit a"));
    let (front, back) = plain.as_bytes().split_at(700);
    type Packer = fn(&[u8]) -> Vec<u8>;
    let packers: [Packer; 3] = [
        gzip,
        |bytes| {
            ruzstd::encoding::compress_to_vec(bytes, ruzstd::encoding::CompressionLevel::Fastest)
        },
        |bytes| {
            std::io::Read::bytes(std::io::BufReader::new(bzip2::read::BzEncoder::new(
                bytes,
                bzip2::Compression::fast(),
            )))
            .map(Result::unwrap)
            .collect()
        },
    ];
    for pack in packers {
        let in_two_parts = [pack(front), pack(back)].concat();
        let nested = zip("old\\tool.tar", &tar(&[("./m.yaml.x", &in_two_parts)]));
        let report = Scratch::new()
            .command("audit - -o json")
            .feed(&nested)
            .expect(1)
            .json();
        assert_eq!(
            (
                verdicts(&report),
                text(&report["findings"][0]["object"]["file"])
            ),
            (expected.clone(), "-!old/tool.tar!m.yaml.x")
        );
        Scratch::with("cut", &in_two_parts[..in_two_parts.len() - 20])
            .drift("audit cut")
            .expect(2)
            .says("cut:");
    }
}

#[test]
fn gardeners_backups_are_read_in_each_compression_and_a_gap_is_named() {
    let scratch = Scratch::of("inputs/etcd-gardener-full-and-deltas");
    let expected = verdicts(&scratch.report("audit input"));
    let [full, first, second] = files_under(&scratch.path("input")).try_into().unwrap();
    let mut zlib = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    zlib.write_all(&gunzip(&full)).unwrap();
    std::fs::write(full.with_extension("zlib.final"), zlib.finish().unwrap()).unwrap();
    std::fs::write(
        second.with_extension("Z"),
        weezl::encode::Encoder::new(weezl::BitOrder::Lsb, 8)
            .encode(&gunzip(&second))
            .unwrap(),
    )
    .unwrap();
    [full, second]
        .iter()
        .for_each(|file| std::fs::remove_file(file).unwrap());
    assert_eq!(
        verdicts(&scratch.drift("audit input -o json").expect(1).json()),
        expected
    );
    std::fs::remove_file(first).unwrap();
    scratch
        .drift("audit input")
        .expect(2)
        .says("Incr-00000021")
        .says("gap");
}

#[test]
fn findings_carry_the_files_own_lines() {
    let scratch = Scratch::of("inputs/shell-transcript");
    assert_eq!(
        finding(&scratch.report("audit input"), "cpms/template-drift")["object"]["line"],
        259
    );
    for name in [
        "inputs/kubectl-json-managed-fields",
        "inputs/kubectl-kyaml",
        "inputs/yaml-anchors-and-merge",
    ] {
        let scratch = Scratch::of(name);
        let object =
            finding(&scratch.report("audit input"), "cpms/template-drift")["object"].clone();
        let content = scratch.read(text(&object["file"]));
        let mut from_there = content
            .lines()
            .skip(object["line"].as_u64().unwrap() as usize - 1);
        assert!(
            from_there
                .clone()
                .take(2)
                .any(|line| line.contains("apiVersion")),
            "{name}"
        );
        assert!(
            from_there
                .find(|line| line.contains("demo-master-"))
                .unwrap()
                .contains("demo-master-1"),
            "{name}"
        );
    }
}

#[test]
fn labels_part_clusters_and_a_name_with_an_equals_sign_is_a_path() {
    let scratch = Scratch::with("a=b.yaml", example("azure.yaml"));
    scratch.write(
        "c.yaml",
        example("azure.yaml").replace("maxUnavailable: 1", "maxUnavailable: 0"),
    );
    scratch
        .drift("audit a=b.yaml c.yaml")
        .expect(2)
        .says("a=b.yaml:2 and c.yaml:2");
    let report = scratch
        .drift("audit -f one=a=b.yaml -f two=c.yaml -o json")
        .expect(1)
        .json();
    assert_eq!(
        list(&report["findings"])
            .iter()
            .map(|finding| text(&finding["object"]["cluster"]))
            .collect::<Vec<_>>(),
        ["one", "two"]
    );
}

#[test]
fn the_last_watch_event_counts() {
    let event = |kind: &str, name: &str| {
        serde_json::json!({"type": kind, "object": mock::pool(name)}).to_string() + "\n"
    };
    let report = Scratch::with(
        "a",
        [
            event("ADDED", "gone"),
            event("ADDED", "kept"),
            event("DELETED", "gone"),
        ]
        .concat(),
    )
    .report("audit a");
    assert_eq!(
        list(&report["findings"])
            .iter()
            .map(|finding| text(&finding["object"]["name"]))
            .collect::<Vec<_>>(),
        ["kept"]
    );
}

#[test]
fn a_repository_is_not_taken_for_a_dump() {
    for path in [
        "namespaces/prod/apps/pools/a.yaml",
        "namespaces/prod/pools.yaml",
        "monitoring/nodes/a.yaml",
        "resources/cluster/a.yaml",
    ] {
        Scratch::with(path, example("gardener.yaml"))
            .drift("fix . --in-place --yes")
            .expect(0)
            .says("Applied 1");
    }
}

#[cfg(unix)]
#[test]
fn link_loops_and_pipes_do_not_hang_a_walk() {
    let scratch = Scratch::with("tree/a.yaml", example("azure.yaml"));
    scratch
        .program("sh")
        .args(["-c", "cd tree && ln -s . self && ln -s b c && ln -s c b && mkfifo pipe && ln -s pipe to-pipe"])
        .run()
        .expect(0);
    scratch.drift("audit tree").expect(1);
}

#[test]
fn nothing_in_a_repository_is_skipped_for_the_name_of_its_folder() {
    let paths = [
        "infra/nodes/a.yaml",
        "static-pods/a.yaml",
        "namespaces/ns/machine.openshift.io/masters.yaml",
        "resources/prod/cluster/a.json",
    ];
    for path in paths {
        let scratch = Scratch::with(path, example("openshift.yaml"));
        scratch.write("namespaces/foo/core/configmaps.yaml", "");
        scratch.write("namespaces/foo/cert-manager.io/issuer.yaml", "");
        scratch.write("backup.gz", gzip(example("openshift.yaml").as_bytes()));
        scratch
            .drift("fix . --in-place --yes")
            .expect(0)
            .says("Applied 1");
    }
}

#[test]
fn an_install_directory_names_the_manifests_that_the_installer_ignores() {
    Scratch::of("mapi/files-the-installer-does-not-read")
        .drift("audit input")
        .expect(0)
        .says("does not read them back");
}
