//! The nouns of the product. Nothing here does I/O.

pub mod azure;
mod cluster;
mod finding;
mod json;
mod kept;
mod kind;
pub mod limits;
pub mod mask;
mod object;
mod path;
pub mod printable;
mod world;

pub use cluster::{Cluster, Coverage, InstallDirectory, Listing, Role, Source};
pub use finding::{Difference, Finding, Fix, Op, Patch, Related, Severity};
pub use json::Json;
pub use kept::{STATE_PLACES, ZONE_ANNOTATION};
pub use kind::{Kind, Kinds, Reach};
pub use object::{Key, Obj, Object, Origin, ROLE_LABEL};
pub use path::{Path, Step};
pub use world::{Problem, World};
