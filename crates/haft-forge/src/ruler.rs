//! Converts between a spec's shares of the length and places on the built item.

use serde::{Deserialize, Serialize};

/// A spec's `grip` and `span` are shares of the model before it is stretched. Distances are metres from the main grip,
/// along the kind's length axis, on the item as built.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ruler {
    butt: f32,
    length: f32,
    span: [f32; 2],
    /// How many times as long the span has become.
    factor: f32,
}

impl Ruler {
    pub(crate) fn new(butt: f32, length: f32, span: [f32; 2], factor: f32) -> Self {
        Self { butt, length, span, factor }
    }

    /// Metres, before any stretch.
    pub fn length(&self) -> f32 {
        self.length
    }

    /// The shares between which the item is stretched, or would be.
    pub fn span(&self) -> [f32; 2] {
        self.span
    }

    /// Where a share of the length has come to.
    pub fn distance_at(&self, share: f32) -> f32 {
        let stretched = |share: f32| share + share.clamp(self.span[0], self.span[1]) * (self.factor - 1.0);
        (stretched(share) - stretched(-self.butt / self.length)) * self.length
    }

    /// The share of the length that has come to a distance.
    pub fn share_at(&self, distance: f32) -> f32 {
        let [start, end] = self.span.map(|share| self.distance_at(share));
        let within = distance.clamp(start, end);
        self.span[0] + ((within - start) / self.factor + distance - within) / self.length
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shares_and_distances_agree_across_a_stretch() {
        // Two metres, gripped a quarter of the way up, with its third quarter tripled.
        let ruler = Ruler::new(-0.5, 2.0, [0.5, 0.75], 3.0);
        for (share, distance) in [(0.0, -0.5), (0.25, 0.0), (0.625, 1.25), (1.0, 2.5)] {
            assert_eq!((ruler.distance_at(share), ruler.share_at(distance)), (distance, share));
        }
    }
}
