//! `kubectl drift`. Each folder imports only from those listed before it in `docs/architecture.md`.

mod audit;
mod change;
mod cli;
mod compare;
mod families;
mod fix;
mod model;
mod report;
mod source;
mod store;

fn main() -> std::process::ExitCode {
    cli::run()
        .unwrap_or_else(|error| {
            cli::complain("error", &format!("{error:#}"));
            2
        })
        .into()
}
