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

/// Objects are made on one thread and kept by another, which the system allocators do slowly.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    cli::run()
        .unwrap_or_else(|error| {
            cli::complain("error", &format!("{error:#}"));
            2
        })
        .into()
}
