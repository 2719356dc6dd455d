//! CAPZ's view of a machine pool: what it sends, what it reads back, and what holds it up.
//! The rules and `plan` both pick from here.

mod azure_side;
mod drift;
mod image;
mod machines;
mod pool;
mod presence;
mod purchase_plan;
mod reference;
mod release;
mod scale_set;
mod stalls;
mod strategy;
mod survey;

pub use drift::Tag;
pub use image::{Form, Image, Spec};
pub use machines::Machine;
pub use pool::{Pending, Pool};
pub use presence::is_set;
pub use purchase_plan::PurchasePlan;
pub use reference::private_gallery;
pub use scale_set::Resource;
pub use stalls::Hold;
pub use survey::{Survey, holds_counted_machines, owned_pool, pools, referred_name};
