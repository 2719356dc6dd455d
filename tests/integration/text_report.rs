//! What the reports for people say first, and what they say only once.

use crate::support::*;

const ALL_CLEAR: &str = "No master will be replaced.";

fn times(done: &Done, words: &str) -> usize {
    let all = format!("{} {}", done.out, done.err);
    Vec::from_iter(all.split_whitespace())
        .join(" ")
        .matches(words)
        .count()
}

#[test]
fn an_all_clear_shows_what_was_compared_unless_quiet() {
    let scratch = Scratch::of("cpms/healthy-cluster-cosmetic-differences");
    for format in ["text", "markdown", "html"] {
        let run = |flag| {
            scratch
                .drift(&format!("audit input -o {format} {flag}"))
                .says(ALL_CLEAR)
        };
        assert_eq!(
            times(&run(""), "Standard\\_D8s") + times(&run(""), "Standard_D8s"),
            3
        );
        assert_eq!(times(&run("--quiet"), "against the template"), 0);
    }
}

#[test]
fn there_is_no_all_clear_beside_a_rule_that_was_left_out_skipped_or_accepted() {
    let scratch = Scratch::with("a.yaml", example("openshift.yaml"));
    let edited = |value| example("openshift.yaml").replace("m6i.4xlarge", value);
    scratch.write("same.yaml", edited("m6i.xlarge"));
    scratch.write("masked.yaml", edited("'***HIDDEN***'"));
    scratch.drift("audit a.yaml --report json=known.json");
    scratch.drift("audit same.yaml").expect(0).says(ALL_CLEAR);
    for arguments in [
        "a.yaml --skip cpms/template-drift",
        "a.yaml --baseline known.json",
        "a.yaml --since known.json",
        "a.yaml --fail-on never",
        "masked.yaml",
        "same.yaml absent.yaml",
    ] {
        let run = scratch.drift(&format!("audit {arguments}"));
        assert_eq!(times(&run, ALL_CLEAR), 0, "{arguments}");
    }
}

#[test]
fn one_edit_is_one_message_with_one_table() {
    let scratch = Scratch::of("mapi/master-edit-ignored");
    assert_eq!(list(&scratch.report("audit input")["findings"]).len(), 6);
    for format in ["text", "markdown"] {
        let run = scratch
            .drift(&format!("audit input --quiet -o {format}"))
            .says("3 masters will be replaced. Found 1 edit to 3 Machines that 2 controllers");
        assert_eq!(times(&run, "m6i.4xlarge"), 1, "{}", run.out);
    }
}

#[test]
fn rules_that_lack_one_input_are_one_paragraph_with_one_command() {
    let scratch = Scratch::of("gardener/preflight-garden-only-is-unknown");
    let run = scratch
        .drift("preflight --garden input/garden --to az-weu-2 --shoot calendar")
        .says("Unknown: the input does not show whether garden-mail/calendar");
    assert_eq!(
        times(&run, "From the seed, add the output of: kubectl get"),
        1
    );
}

#[test]
fn what_cannot_be_read_is_said_once_with_no_list_of_rules() {
    let scratch = Scratch::with("a.yaml", example("azure.yaml"));
    let runs = [
        ("audit", "no kubeconfig"),
        ("audit absent.yaml", "no such file"),
        ("audit -f one=a.yaml -f two=absent.yaml", "no such file"),
    ];
    for (arguments, cause) in runs {
        let run = scratch.drift(arguments).expect(2);
        assert_eq!(times(&run, cause), 1, "{}{}", run.out, run.err);
        assert_eq!(times(&run, "cpms/") + times(&run, "nothing to audit"), 0);
    }
    scratch.drift("audit a.yaml absent.yaml").says("in 1 file");
}

#[test]
fn a_problem_goes_to_standard_error_too_if_the_report_goes_to_a_file() {
    let scratch = Scratch::new();
    let file = std::fs::File::create(scratch.path("report.txt")).unwrap();
    let output = scratch.command("audit absent.yaml").stdout(file).output();
    assert!(String::from_utf8_lossy(&output.unwrap().stderr).contains("no such file"));
    assert!(scratch.read("report.txt").contains("no such file"));
}

#[test]
fn the_text_of_many_findings_stays_short() {
    let pool = |number: usize| {
        let mut pool = mock::pool(&format!("pool-{number}"));
        pool["spec"]["template"]["image"]["computeGallery"]["plan"]["sku"] =
            format!("sku-{number}").into();
        pool
    };
    let scratch = Scratch::with("a.json", as_list(&Vec::from_iter((0..300).map(pool))));
    let run = scratch
        .drift("audit a.json")
        .says("on 300 AzureMachinePools")
        .says("and 290 more");
    assert!(run.out.lines().count() < 150, "{}", run.out);
}

#[test]
fn a_dump_says_when_it_was_collected() {
    let scratch = Scratch::of("inputs/must-gather-two-images");
    for format in ["text", "markdown", "html"] {
        scratch
            .drift(&format!("audit input -o {format}"))
            .says("2026-12-25 03:55 UTC");
    }
}

#[test]
fn a_plan_against_a_cluster_that_cannot_be_read_claims_nothing() {
    let change = std::fs::read(repository("docs/plan-example/resize.yaml")).unwrap();
    let run = Scratch::with("resize.yaml", change).drift("plan -f resize.yaml");
    let run = run.expect(2).says("Nothing was planned");
    assert_eq!(
        (times(&run, "no kubeconfig"), times(&run, "refused")),
        (1, 0)
    );
}
