//! Where a gun is loaded, and how one body does that.

use glam::{Vec3, Vec3A};

use crate::carry::handling::Held;
use crate::stance::{Pouch, Solved};
use crate::{Grip, Item, PartJoint, PartRole};

/// Metres from the middle of a fist to its top.
const HALF_FIST: f32 = 0.05;
/// Metres. A hand holds the rim of a drum or a box that is thicker or deeper than this.
const LARGEST_HOLD: [f32; 2] = [0.045, 0.075];
/// Metres across the handful of rounds that a gun with no magazine is fed.
const HANDFUL: f32 = 0.025;
/// Metres from the trigger to the hand that feeds such a gun, and on to where that hand is clear.
const FROM_TRIGGER: Vec3 = Vec3::new(0.0, -0.03, 0.1);
const WITHDRAWAL: Vec3 = Vec3::new(0.0, -0.06, 0.0);

/// In the item frame.
#[derive(Clone, Debug)]
pub struct Feed {
    /// Where the hand is, with the magazine seated.
    pub grip: Grip,
    /// What takes the magazine clear.
    pub travel: Vec3A,
    /// The share of that by which it slides into the hand first, as most of a pistol's is out of reach.
    pub slip: f32,
}

#[derive(Debug)]
pub struct ReloadPlan {
    pub feed: Feed,
    /// The other hand, on the feed's grip.
    pub held: Held,
    /// Both arms, with that hand there. `None` where only a clip moves them.
    pub stance: Option<(Solved, Pouch)>,
}

impl Feed {
    pub fn of(item: &Item) -> Self {
        Self::of_magazine(item).unwrap_or_else(|| {
            let mut grip = Grip::new(HANDFUL, HANDFUL, 2.0 * HALF_FIST);
            grip.point = item.sockets.get("trigger").copied().unwrap_or_default() + FROM_TRIGGER;
            Self { grip, travel: WITHDRAWAL.into(), slip: 0.0 }
        })
    }

    fn of_magazine(item: &Item) -> Option<Self> {
        let (part, PartJoint::ComesOff(travel)) = item.part_for(PartRole::Magazine)? else { return None };
        // A hand comes from below, whichever way the magazine leaves.
        let out = travel.try_normalize()?;
        let mut grip = Grip::new(0.0, 0.0, 2.0 * HALF_FIST);
        grip.axis = if out.y < -std::f32::consts::FRAC_1_SQRT_2 { -out } else { Vec3::Y };
        let item_from_grip = grip.item_from_grip();

        let shapes = item.shapes.iter().filter(|shape| shape.part == Some(part));
        let corners = shapes.flat_map(|shape| &shape.points).map(|&it| item_from_grip.inverse().transform_point3(it));
        let (low, high) = corners.clone().reduce(Vec3::min).zip(corners.reduce(Vec3::max))?;
        let (middle, size) = (low.midpoint(high), high - low);
        let well = high.y - (-travel.dot(grip.axis)).clamp(0.0, size.y);
        let in_hand = (low.y + HALF_FIST / 2.0).max(low.y.midpoint(well));
        let seated = in_hand.min(well - HALF_FIST);

        grip.point = item_from_grip.transform_point3(middle.with_y(seated));
        (grip.thickness, grip.depth) = (size.x.min(LARGEST_HOLD[0]), size.z.min(LARGEST_HOLD[1]));
        let slip = if grip.axis == -out { ((in_hand - seated) / travel.length()).min(1.0) } else { 0.0 };
        Some(Self { grip, travel: travel.into(), slip })
    }
}
