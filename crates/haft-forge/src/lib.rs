//! Haft's offline pipeline: from a raw model and a two-line spec to an item that an engine can put in a hand.
//!
//! ```no_run
//! # fn main() -> Result<(), haft_forge::Error> {
//! let spec = haft_forge::Spec::load("sword.haft.toml".as_ref())?;
//! let built = haft_forge::build(&spec, |stage| println!("{stage}"))?;
//! built.save("items".as_ref())?;
//! # Ok(())
//! # }
//! ```

mod bake;
mod check;
mod clean;
mod error;
mod export;
mod import;
mod measure;
mod mesh;
mod numbers;
mod paint;
mod pipeline;
mod proof;
mod reduce;
mod source;
mod spec;
mod store;
mod surface;
mod topology;
mod trace;
mod unwrap;

pub use check::check;
pub use error::Error;
pub use pipeline::{Built, Figures, Stage, build};
pub use spec::{Direction, Green, GripPlace, SPEC_SUFFIX, Spec, draft_spec, guess_kind, is_spec_path};
pub use store::load_item;
