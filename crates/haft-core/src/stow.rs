//! Where items go on the body. Rigs have no sockets for them, so places are measured from the skin in the reference
//! pose: an item stowed in mid-swim is then straight afterwards.

use glam::{Affine3A, EulerRot, Quat, Vec3};
use serde::{Deserialize, Serialize};

use crate::item::habits::{AtHip, OnBack};
use crate::pose::{Mount, Posture, Similarity};
use crate::skeleton::frame;
use crate::{Attachment, Item, Rig, RigError, Side, Torso};

/// Radians from upright, for what lies across the back.
const BACK_SLANT: f32 = 0.5;
/// Radians from upright, for a quiver across the small of the back.
const QUIVER_SLANT: f32 = 1.15;
/// Radians by which a blade at the hip trails.
const HIP_TRAIL: f32 = 0.6;
/// Metres of an arrow that stand out of its quiver.
const ARROW_SHOWING: f32 = 0.2;

/// A place on the body. "Main" is the side of the dominant hand, and everything mirrors for a left-handed character.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Slot {
    /// Where a sword hangs, to be drawn across the body.
    OffHip,
    /// Where a holster is.
    MainHip,
    /// Across the back, up over the off shoulder.
    OffShoulder,
    /// Across the back, up over the main shoulder.
    MainShoulder,
    /// Upright on the back, outside anything slung across it.
    Back,
    /// Across the lower back, opening towards the main hand.
    SmallOfBack,
    /// From the belt, behind the off hip.
    OffBelt,
    /// From the belt, behind the main hip.
    MainBelt,
}

/// A part of the body that a stowed item follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Anchor {
    /// The pelvis.
    Hips,
    /// The top of the spine.
    Chest,
}

/// How an item is stowed, where that differs from its kind's habit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Stow {
    /// Where it goes if that is free.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub slot: Option<Slot>,
    /// What it follows. By default, the chest for the back and the hips for the rest.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bone: Option<Anchor>,
    /// Metres from its measured place: towards the main side, up, and forward.
    pub offset: Vec3,
    /// Degrees about its own X, Y and Z.
    pub turn: Vec3,
}

/// An item on the body.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Stowed {
    /// Which place it took.
    pub slot: Slot,
    attachment: Attachment,
    /// The same place, as a frame wants it.
    mount: Mount,
    /// In the item frame, one of the model's units backwards. Zero unless it is on the upper back.
    backwards: Vec3,
}

impl Stowed {
    /// The joint that it follows.
    pub fn joint(&self) -> usize {
        self.attachment.joint()
    }

    /// Where it is, given where that joint is. `worn_depth` is how far something worn, such as a glider pack, stands off
    /// the back, in the model's units. What is slung there gives way to it, and is back as it was at zero.
    #[inline]
    pub fn model_from_item(&self, model_from_joint: Affine3A, worn_depth: f32) -> Affine3A {
        let mut placed = self.attachment.model_from_item(model_from_joint);
        placed.translation += placed.transform_vector3a((self.backwards * worn_depth.max(0.0)).into());
        placed
    }

    /// As [`Stowed::model_from_item`].
    #[inline]
    pub(crate) fn on(&self, posture: &mut Posture, worn_depth: f32) -> Similarity {
        let mut placed = posture.on(&self.mount);
        if worn_depth > 0.0 {
            placed.translation += placed.vector((self.backwards * worn_depth).into());
        }
        placed
    }
}

impl Slot {
    /// Every slot.
    pub const ALL: &[Self] = &[
        Self::OffHip,
        Self::MainHip,
        Self::OffShoulder,
        Self::MainShoulder,
        Self::Back,
        Self::SmallOfBack,
        Self::OffBelt,
        Self::MainBelt,
    ];

    /// The name used in specs and sockets files.
    pub const fn name(self) -> &'static str {
        match self {
            Self::OffHip => "off_hip",
            Self::MainHip => "main_hip",
            Self::OffShoulder => "off_shoulder",
            Self::MainShoulder => "main_shoulder",
            Self::Back => "back",
            Self::SmallOfBack => "small_of_back",
            Self::OffBelt => "off_belt",
            Self::MainBelt => "main_belt",
        }
    }
    fn is_on_upper_back(self) -> bool {
        matches!(self, Self::OffShoulder | Self::MainShoulder | Self::Back)
    }

    /// The places that suit an item, best first.
    fn choices(item: &Item) -> impl Iterator<Item = Self> {
        let is_long = item.length() > item.kind.habits().longest_at_hip;
        let usual = item.kind.habits().slots.iter().copied().filter(move |slot| !is_long || slot.is_on_upper_back());
        item.stow.slot.into_iter().chain(usual)
    }
}

impl Rig {
    /// Gives each item a place of its own, in order. An item gets `None` if every place that suits it is taken.
    pub fn stow(&self, items: &[&Item], main: Side) -> Result<Vec<Option<Stowed>>, RigError> {
        self.stow_remembering(items, main, |_, _, measure| measure())
    }

    /// `clearance` is asked how far an item in a slot stands off the body, and may remember what is slow to measure.
    pub(crate) fn stow_remembering(
        &self,
        items: &[&Item],
        main: Side,
        clearance: impl Fn(usize, Slot, &dyn Fn() -> f32) -> f32,
    ) -> Result<Vec<Option<Stowed>>, RigError> {
        let torso = self.torso()?;
        let mut taken = Vec::new();
        let take =
            |item: &&Item| Slot::choices(item).find(|slot| !taken.contains(slot)).inspect(|&slot| taken.push(slot));
        let slots: Vec<_> = items.iter().map(take).collect();

        // What lies across the back goes on in layers, from the quiver outwards.
        let layers = [Slot::SmallOfBack, Slot::OffShoulder, Slot::MainShoulder, Slot::Back];
        let beneath = |slot: Slot| -> f32 {
            let inner = &layers[..layers.iter().position(|&layer| layer == slot).unwrap_or(0)];
            let there = items.iter().zip(&slots).filter(|(_, slot)| slot.is_some_and(|slot| inner.contains(&slot)));
            there.map(|(item, _)| self.item_scale() * lying_thickness(item)).sum()
        };
        let body = Body { torso, main: torso.right * main.sign(), scale: self.item_scale() };
        let stow = |(index, (item, slot)): (usize, (&&Item, &Option<Slot>))| {
            let slot = (*slot)?;
            let (within, out) = body.place(item, slot);
            let standing_off = clearance(index, slot, &|| body.clearance(item, within, out)) + beneath(slot);
            let Stow { bone, offset, turn, .. } = item.stow;
            let turn = turn * Vec3::new(1.0, -body.main, -body.main) * 1_f32.to_radians();
            let body_from_item = Affine3A::from_translation(offset * Vec3::new(body.main, 1.0, 1.0) * body.scale)
                * Affine3A::from_translation(out * standing_off)
                * within
                * Affine3A::from_quat(Quat::from_euler(EulerRot::XYZ, turn.x, turn.y, turn.z));
            let is_on_chest = bone.map_or(slot.is_on_upper_back(), |bone| bone == Anchor::Chest);
            let joint = if is_on_chest { torso.chest } else { torso.hips };
            let model_from_item = torso.model_from_body * body_from_item;
            let attachment = Attachment::new(joint, self.tree.model_from_joint[joint], model_from_item);
            Some(Stowed {
                slot,
                attachment,
                mount: Mount::new(self, &attachment),
                backwards: body_from_item.inverse().transform_vector3(Vec3::NEG_Z * f32::from(slot.is_on_upper_back())),
            })
        };
        Ok(items.iter().zip(&slots).enumerate().map(stow).collect())
    }
}

/// Metres that an item adds to the back where others cross it.
fn lying_thickness(item: &Item) -> f32 {
    let faces_out = item.kind.habits().on_back == OnBack::FaceOut;
    item.grips.first().map_or(0.0, |grip| if faces_out { grip.depth } else { grip.thickness })
}

struct Body<'a> {
    torso: &'a Torso,
    /// The sign of X on the main side.
    main: f32,
    scale: f32,
}

impl Body<'_> {
    /// Takes the item frame to the body's, as if the body were not in the way, and says which way to move it clear.
    fn place(&self, item: &Item, slot: Slot) -> (Affine3A, Vec3) {
        let (height, main) = (self.torso.height, Vec3::X * self.main);
        let slanted = |angle: f32, towards: Vec3| Vec3::Y * angle.cos() + towards * angle.sin();
        let (habits, middle) = (item.kind.habits(), item.bounds[0].midpoint(item.bounds[1]));
        // The point of the item that is put at a point of the body, the way it is pushed out, and its +Y and +Z.
        let (pivot, at, out, up, forward) = match slot {
            Slot::OffHip | Slot::MainHip => {
                let out = if slot == Slot::MainHip { main } else { -main };
                let (belt, down) = (Vec3::Y * 0.12 * height, -slanted(HIP_TRAIL, Vec3::Z));
                match habits.at_hip {
                    AtHip::Holstered => {
                        (Vec3::ZERO, Vec3::new(0.0, 0.05, -0.08) * height, out, Vec3::Z, -slanted(0.15, Vec3::Z))
                    }
                    AtHip::SpineUp => (Vec3::ZERO, belt, out, Vec3::Z, Vec3::NEG_Y),
                    AtHip::ByItsHead => {
                        (Vec3::Y * 0.62 * item.bounds[1].y, belt, out, slanted(0.2, Vec3::Z), Vec3::NEG_Z)
                    }
                    AtHip::Trailing => (Vec3::Y * 0.12, belt, out, down, Vec3::NEG_Y),
                }
            }
            Slot::OffBelt | Slot::MainBelt => {
                let out = (if slot == Slot::MainBelt { main } else { -main } - 0.7 * Vec3::Z).normalize();
                let hangs_by_z = matches!(habits.at_hip, AtHip::SpineUp | AtHip::Holstered);
                let (up, forward) =
                    if hangs_by_z { (out.cross(Vec3::Y), Vec3::NEG_Y) } else { (Vec3::NEG_Y, out.cross(Vec3::Y)) };
                (Vec3::ZERO, Vec3::Y * 0.1 * height, out, up, forward)
            }
            Slot::SmallOfBack => {
                let (along, forward) = (
                    slanted(QUIVER_SLANT, main),
                    if habits.on_back == OnBack::FaceOut { Vec3::NEG_Z } else { Vec3::NEG_Y },
                );
                (
                    middle * Vec3::Y,
                    Vec3::Y * 0.16 * height,
                    Vec3::NEG_Z,
                    if habits.on_back == OnBack::TipDown { -along } else { along },
                    forward,
                )
            }
            _ => {
                let towards = if slot == Slot::MainShoulder { main } else { -main };
                let along = if slot == Slot::Back { Vec3::Y } else { slanted(BACK_SLANT, towards) };
                let across = Vec3::Z.cross(along) * self.main;
                let (up, forward) = match habits.on_back {
                    OnBack::FaceOut => (along, Vec3::NEG_Z),
                    OnBack::MuzzleUp => (across, along),
                    OnBack::TipDown => (-along, across),
                    OnBack::TipUp => (along, across),
                };
                let pivot = if habits.is_lopsided { middle } else { middle * Vec3::Y };
                (pivot, Vec3::Y * 0.55 * height, Vec3::NEG_Z, up, forward)
            }
        };
        let placed =
            frame(at, up, forward) * Affine3A::from_scale(Vec3::splat(self.scale)) * Affine3A::from_translation(-pivot);
        (placed, out)
    }

    /// How far an item must move along `out` to lie just clear of the skin.
    fn clearance(&self, item: &Item, body_from_item: Affine3A, out: Vec3) -> f32 {
        let item_from_body = body_from_item.inverse();
        let out_in_item = item_from_body.transform_vector3(out).normalize();
        let [low, high] = item.bounds;
        // A head or a guard lies off the body, so it is the plain part that touches.
        let underside = if item.kind.habits().is_slab {
            -(low * out_in_item).min(high * out_in_item).element_sum()
        } else {
            0.6 * lying_thickness(item)
        };
        let is_under = |point: &Vec3| {
            let beside = point.reject_from_normalized(out_in_item);
            beside.distance(beside.clamp(low, high).reject_from_normalized(out_in_item)) < 0.01
        };
        let skin = self.torso.surface.iter().map(|&point| item_from_body.transform_point3(point));
        let highest =
            |points: &mut dyn Iterator<Item = Vec3>| points.map(|point| point.dot(out_in_item)).reduce(f32::max);
        (highest(&mut skin.clone().filter(is_under)).or_else(|| highest(&mut skin.clone())).unwrap_or(0.0) + underside)
            * self.scale
    }
}

impl Item {
    /// For a bow with a whole kit, where a few arrows stand in the quiver, nocks out, in the quiver's item frame.
    pub fn arrows_in_quiver(&self) -> impl Iterator<Item = Affine3A> {
        self.arrow.as_deref().zip(self.quiver.as_deref()).into_iter().flat_map(|(arrow, quiver)| {
            let mouth = quiver.sockets.get("mouth").copied().unwrap_or(quiver.bounds[1] * Vec3::Y);
            let nock_height = (mouth.y + ARROW_SHOWING)
                .max(quiver.bounds[0].y + arrow.length() + 0.02)
                .min(mouth.y + 0.6 * arrow.length());
            let room = quiver.grips.first().map_or(Vec3::ZERO, |grip| Vec3::new(grip.thickness, 0.0, grip.depth) * 0.3);
            (0..5).map(move |index| {
                let outwards = Quat::from_rotation_y(1.257 * index as f32) * Vec3::Z;
                let nock = (mouth + outwards * room).with_y(nock_height + 0.008 * (index * 2 % 5) as f32);
                frame(nock, (outwards * room * 0.3).with_y(quiver.bounds[0].y) - nock, outwards)
            })
        })
    }
}
