use crate::support::*;
use serde_json::Value;

const FORMATS: [&str; 8] = [
    "text",
    "json",
    "yaml",
    "markdown",
    "html",
    "sarif",
    "junit",
    "prometheus",
];
const HOSTILE: &str =
    "<img src=x onerror=alert(1)>|[a](http://example.com)`\u{1b}[31m\u{9b}\u{202e}\n# ]]> &amp;";

fn hostile() -> Scratch {
    let quoted = |text: &str| Value::from(text).to_string().replace('\u{9b}', "\\u009b");
    Scratch::with(
        "a.yaml",
        example("openshift.yaml")
            .replace("m6i.4xlarge", &quoted(HOSTILE))
            .replace("demo-master-0", &quoted(&format!("{HOSTILE}-0"))),
    )
}

#[test]
fn names_and_values_stay_text_in_every_format() {
    let scratch = hostile();
    for arguments in FORMATS
        .map(|format| format!("audit a.yaml -o {format}"))
        .into_iter()
        .chain(["fix a.yaml".into()])
    {
        let out = scratch.drift(&arguments).expect(1).out;
        assert!(
            !out.contains(['\u{1b}', '\u{9b}', '\u{202e}']),
            "{arguments}"
        );
        // In HTML a line end is only a space.
        assert!(
            arguments.ends_with("html") || !out.contains("\n# ]]"),
            "{arguments}"
        );
        assert!(
            !["markdown", "html", "junit"]
                .iter()
                .any(|format| arguments.ends_with(format))
                || !out.contains("<img"),
            "{arguments}"
        );
    }
    let markdown = scratch.drift("audit a.yaml -o markdown").out;
    let row = markdown
        .lines()
        .find(|line| line.starts_with("| instanceType"))
        .unwrap();
    assert!(
        row.replace("\\|", "").matches('|').count() == 4 && !markdown.contains("[a]("),
        "{row}"
    );
    assert!(
        !scratch
            .drift("audit a.yaml --color always")
            .out
            .contains("\u{1b}[31m\\")
    );
}

#[test]
fn yaml_holds_what_json_holds() {
    let scratch = hostile();
    let report = scratch.report("audit a.yaml");
    assert_eq!(report["findings"][0]["differences"][0]["actual"], HOSTILE);
    assert_eq!(
        serde_saphyr::from_str::<Value>(&scratch.drift("audit a.yaml -o yaml").out).unwrap(),
        report
    );
}

#[test]
fn every_format_serves_preflight_and_can_be_written_from_one_run() {
    let scratch = Scratch::of("gardener/preflight-too-few-zones");
    let files: String = FORMATS
        .iter()
        .map(|format| format!(" --report {format}=report.{format}"))
        .collect();
    scratch
        .drift(&format!(
            "preflight --garden input/garden --to az-weu-2{files}"
        ))
        .expect(1);
    for format in FORMATS {
        let printed = scratch
            .drift(&format!(
                "preflight --garden input/garden --to az-weu-2 -o {format}"
            ))
            .expect(1)
            .says("cpm/seed-not-eligible");
        assert_eq!(
            scratch.read(&format!("report.{format}")),
            printed.out,
            "{format}"
        );
    }
}

#[test]
fn the_text_fits_80_columns_and_colour_adds_only_colour() {
    let scratch = Scratch::with(
        "a.yaml",
        ["openshift.yaml", "gardener.yaml", "azure.yaml"]
            .map(example)
            .join("---\n"),
    );
    let (plain, coloured) = (
        scratch.drift("audit a.yaml").out,
        scratch.drift("audit a.yaml --color always").out,
    );
    assert!(
        plain
            .lines()
            .all(|line| line.chars().count() <= 80 || line.trim_start().starts_with("kubectl ")),
        "{plain}"
    );
    assert!(coloured.contains('\u{1b}') && !plain.contains('\u{1b}'));
    assert_eq!(anstream::adapter::strip_str(&coloured).to_string(), plain);
}

#[test]
fn sarif_has_help_relative_paths_and_fingerprints_that_outlast_a_move() {
    let scratch = Scratch::with("my pools/a.yaml", example("azure.yaml"));
    let run = || {
        scratch
            .command("audit -o sarif")
            .arg(scratch.path("my pools").canonicalize().unwrap())
            .run()
            .json()["runs"][0]
            .clone()
    };
    let first = run();
    let result = &first["results"][0];
    let rule = &first["tool"]["driver"]["rules"][result["ruleIndex"].as_u64().unwrap() as usize];
    assert!(rule["id"] == result["ruleId"] && text(&rule["help"]["markdown"]).contains("Remedy"));
    assert_eq!(
        result["locations"][0]["physicalLocation"],
        serde_json::json!({"artifactLocation": {"uri": "my%20pools/a.yaml"}, "region": {"startLine": 2}})
    );
    scratch.write("my pools/a.yaml", format!("\n\n{}", example("azure.yaml")));
    assert_eq!(
        run()["results"][0]["partialFingerprints"],
        result["partialFingerprints"]
    );

    let live = mock::Mock::start(|_| mock::Reply::Usual)
        .scratch(serde_json::json!({}))
        .drift("audit -o sarif")
        .json();
    assert!(
        text(
            &live["runs"][0]["results"][0]["locations"][0]["physicalLocation"]["artifactLocation"]
                ["uri"]
        )
        .ends_with("/demo/workers")
    );
}

#[test]
fn sarif_counts_accepted_findings_and_has_no_result_for_them() {
    let scratch = Scratch::with("a.yaml", example("openshift.yaml"));
    scratch.drift("audit a.yaml --report json=known.json");
    scratch.write("b.yaml", example("azure.yaml"));
    let log = scratch
        .drift("audit a.yaml b.yaml --baseline known.json -o sarif")
        .json();
    let run = &log["runs"][0];
    assert_eq!(run["properties"]["accepted"], 3);
    let rules = list(&run["results"]).iter().map(|result| &result["ruleId"]);
    assert_eq!(Vec::from_iter(rules), ["capz/plan-false-drift"]);
}

#[test]
fn junit_fails_where_the_exit_status_does() {
    let scratch = Scratch::with("a.yaml", example("azure.yaml"));
    scratch
        .drift("audit a.yaml -o junit")
        .says("failures=\"1\"")
        .says("<skipped");
    assert!(
        !scratch
            .drift("audit a.yaml -o junit --fail-on never")
            .expect(0)
            .out
            .contains("<failure")
    );
    scratch
        .drift("audit a.yaml absent -o junit")
        .expect(2)
        .says("<error");
}

#[cfg(unix)]
#[test]
#[ignore = "needs chromium"]
fn the_html_page_filters_marks_and_runs_nothing_from_the_input() {
    let scratch = hostile();
    scratch.write("b.yaml", example("azure.yaml"));
    scratch
        .drift("audit a.yaml b.yaml --report html=report.html")
        .expect(1);
    let is_root = scratch.program("id").arg("-u").run().out.trim() == "0";
    let open = |query: &str| {
        let mut chromium = scratch.program("chromium");
        let flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync --user-data-dir=profile --dump-dom";
        chromium
            .args(flags.split(' '))
            .args(is_root.then_some("--no-sandbox"))
            .arg(format!(
                "file://{}{query}",
                scratch.path("report.html").display()
            ));
        chromium.run().expect(0).out
    };
    let page = open("");
    assert!(
        page.matches("<td class=\"differs\">").count() == 4
            && !page.contains("<img")
            && !page.contains(" hidden=\"\"")
    );
    assert_eq!(
        open("?filter=plan-false")
            .matches("data-severity=\"error\" hidden=\"\"")
            .count(),
        1
    );
}

#[test]
fn the_html_page_has_the_no_go_shoots_first_and_hides_nothing_without_scripts() {
    let page = Scratch::of("moves/last-reconcile-failed")
        .drift("preflight --garden input/garden --source-seed input/source-seed --to eu-2 -o html")
        .out;
    let parts = [
        "<h1",
        "What was read",
        ">no-go</td>",
        "<h2>Findings",
        ">go</td>",
    ];
    let positions = parts.map(|part| page.find(part).unwrap_or_else(|| panic!("{part}")));
    assert!(positions.is_sorted());
    let hidden = page.lines().filter(|line| line.contains(" hidden>"));
    assert_eq!(Vec::from_iter(hidden), ["<div id=\"filter\" hidden>"]);
}
