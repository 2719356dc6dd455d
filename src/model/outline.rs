//! What a kind's schema says about writes, as the compact text that `compare::schema` reads.
//!
//! Each line is a key, its type and its attributes. Two more spaces put a key inside the one above.
//! `apiVersion`, `kind`, `metadata` and `status` are the API server's own, and are left out.
//!
//! ```text
//! # A part that several places share.
//! @hook object
//!   name text required length=3..256
//! spec object
//!   replicas int default=3 enum=3|5 immutable
//!   labels {text}
//!   preDrain [@hook] keys=name
//!   platform text required
//!   aws [object] when=platform:AWS size=1..
//!     zone text pattern=^[a-z0-9-]+$
//!   providerSpec any
//! ```
//!
//! | type | takes |
//! | --- | --- |
//! | `text`, `int`, `number`, `flag`, `int-or-text` | that scalar |
//! | `object` | the keys below it, and no others |
//! | `open` | the keys below it, and any others |
//! | `any` | anything, nulls included |
//! | `[T]`, `{T}` | a list or a map of `T`. The keys below describe its entries |
//!
//! | attribute | meaning |
//! | --- | --- |
//! | `required`, `immutable` | It must be there; it may not change while it is there |
//! | `default=VALUE` | JSON, or a bare word for text |
//! | `when=KEY:VALUE` | It is there exactly if its sibling `KEY` has that value |
//! | `atomic`, `keys=A,B`, `set` | How a server-side apply merges it |
//! | `apply-key=KEY` | A client-side apply merges this list by that key |
//! | `size=A..B` | How many entries a list, map or object has. Either bound may be left out |
//! | `enum=A\|B`, `range=A..B`, `length=A..B`, `pattern=REGEX` | Of the scalar, also in a list or map. `pattern` takes the rest of the line |

use super::kind::Kind;

/// The outline of one kind.
pub struct Outline {
    pub kind: Kind,
    /// With none, it holds for every version.
    pub versions: &'static [&'static str],
    pub text: &'static str,
}
