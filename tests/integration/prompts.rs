use crate::support::terminal::Terminal;
use crate::support::*;

const PROMPT: &str = "[y/N]";

fn start(file: &str) -> (Scratch, Terminal) {
    let scratch = Scratch::with("a.yaml", example(file));
    let terminal = Terminal::start(scratch.command("fix a.yaml --in-place"));
    (scratch, terminal)
}

#[test]
fn the_prompt_shows_the_file_the_values_and_the_assumption() {
    let (scratch, mut terminal) = start("openshift.yaml");
    let shown = terminal.answer(PROMPT, "y");
    assert!(
        [
            "Apply to a.yaml",
            "m6i.xlarge",
            "m6i.4xlarge",
            "Replaces nothing",
            "assumes"
        ]
        .iter()
        .all(|words| shown.contains(words)),
        "{shown}"
    );
    assert_eq!(terminal.finish().0, 0);
    assert_eq!(
        scratch.read("a.yaml"),
        example("openshift.yaml").replace("m6i.xlarge", "m6i.4xlarge")
    );
}

#[test]
fn enter_no_and_stop_change_nothing() {
    for answer in ["", "n", "q"] {
        let (scratch, mut terminal) = start("azure.yaml");
        terminal.answer(PROMPT, "what?");
        terminal.answer(PROMPT, answer);
        assert_eq!(terminal.finish().0, 1);
        assert_eq!(scratch.read("a.yaml"), example("azure.yaml"));
    }
}

#[test]
fn the_terminal_keeps_its_own_line_editing_at_the_prompt() {
    let (scratch, mut terminal) = start("azure.yaml");
    let erase_line = '\x15';
    terminal.answer(PROMPT, &format!("n{erase_line}y"));
    assert!(terminal.finish().1.contains("Applied 1"));
    assert_ne!(scratch.read("a.yaml"), example("azure.yaml"));
}

#[test]
fn the_end_of_input_stops() {
    let (scratch, mut terminal) = start("azure.yaml");
    terminal.wait_for(PROMPT);
    terminal.0.send_control('d').unwrap();
    assert_eq!(
        (terminal.finish().0, scratch.read("a.yaml")),
        (1, example("azure.yaml"))
    );
}

#[test]
fn another_strategy_can_be_picked_and_a_disruptive_one_needs_the_name() {
    for (typed, is_applied) in [("y", false), ("demo-master-0", true)] {
        let (scratch, mut terminal) = start("openshift.yaml");
        terminal.answer(PROMPT, "adopt-template");
        terminal.answer(PROMPT, "y");
        terminal.answer("Type the name", typed);
        let closing = terminal.finish().1;
        assert!(
            closing.contains(&format!("Applied {} of 1 fix.", u8::from(is_applied))),
            "{closing}"
        );
        assert_eq!(!scratch.read("a.yaml").contains("m6i.4xlarge"), is_applied);
    }
}

#[test]
fn ctrl_c_changes_nothing_and_leaves_the_terminal_as_it_was() {
    let scratch = Scratch::with("a.yaml", example("azure.yaml"));
    let mut shell = scratch.program("sh");
    shell.args([
        "-c",
        "trap : INT; stty -g > before; kubectl-drift fix a.yaml --in-place; status=$?; stty -g > after; exit $status",
    ]);
    let mut terminal = Terminal::start(shell);
    let shown = terminal.wait_for(PROMPT);
    terminal.0.send_control('c').unwrap();
    let (status, rest) = terminal.finish();
    assert_eq!(
        (status, scratch.read("after"), scratch.read("a.yaml")),
        (130, scratch.read("before"), example("azure.yaml"))
    );
    assert!(
        !format!("{shown}{rest}").contains("\x1b[?25l"),
        "the cursor was hidden"
    );
}

#[test]
fn a_file_that_changes_during_the_prompt_is_not_overwritten() {
    let (scratch, mut terminal) = start("azure.yaml");
    terminal.wait_for(PROMPT);
    let edited = example("azure.yaml") + "# a colleague's remark\n";
    scratch.write("a.yaml", &edited);
    terminal.0.send_line("y").unwrap();
    assert_eq!((terminal.finish().0, scratch.read("a.yaml")), (2, edited));
}
