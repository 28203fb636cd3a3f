//! Word that an item does not suit a body.

use std::fmt;

use super::Occasion;

/// A stance that a body cannot quite take with an item. It takes the nearest pose that it can, and no limb stretches.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Strain {
    /// The item's own name.
    pub item: String,
    /// Which of its stances.
    pub occasion: Occasion,
    /// By how many metres a hand falls short of its grip.
    pub shortfall: f32,
    /// By how many metres the item or an arm presses into the body.
    pub sinking: f32,
}

impl Strain {
    /// Metres. Less passes for a loose grip, and for flesh and cloth that give.
    const NOTICEABLE_SHORTFALL: f32 = 0.01;
    const NOTICEABLE_SINKING: f32 = 0.03;

    pub(crate) fn is_noticeable(&self) -> bool {
        self.shortfall > Self::NOTICEABLE_SHORTFALL || self.sinking > Self::NOTICEABLE_SINKING
    }
}

impl fmt::Display for Strain {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verb = if matches!(self.occasion, Occasion::Aimed | Occasion::Readied) { "aim" } else { "carry" };
        write!(formatter, "this body can only nearly {verb} `{}`: ", self.item)?;
        match self.shortfall > Self::NOTICEABLE_SHORTFALL {
            true => write!(formatter, "a hand falls {:.0} mm short of its grip", 1e3 * self.shortfall)?,
            false => write!(formatter, "it or an arm presses {:.0} mm into the body", 1e3 * self.sinking)?,
        }
        write!(formatter, "; build it shorter or with `hands = 1`, or lower `item_scale` in the rig's file")
    }
}
