//! The one table of how each kind is built, held and worn. The runtime reads this, and never asks for a kind.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::{Kind, Side, Slot, Style};

/// The hand that takes an item, whichever of left and right that is for a character.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Role {
    /// The dominant hand.
    Main,
    /// The other hand.
    Off,
    /// The hand that draws a bow.
    Draw,
}

impl Role {
    /// `main` is the dominant hand.
    pub(crate) fn side(self, main: Side) -> Side {
        if self == Self::Off { main.other() } else { main }
    }
}

/// How many triangles a kind gets unless a spec says otherwise.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum TriangleBudget {
    /// So many for each metre of the item's length.
    PerMetre(u32),
    /// So many whatever the size.
    Fixed(u32),
}

impl TriangleBudget {
    /// The budget of an item that is `length` metres long.
    pub fn for_length(self, length: f32) -> u32 {
        match self {
            Self::PerMetre(rate) => (rate as f32 * length).round() as u32,
            Self::Fixed(count) => count,
        }
    }
}

/// A kind's defaults.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Habits {
    /// The hand that holds it, if any does.
    pub hand: Option<Role>,
    /// How firmly that hand holds it, from 0 to 1.
    pub firmness: f32,
    /// Where it is stowed, best first.
    pub slots: &'static [Slot],
    /// The triangle budget.
    pub triangles: TriangleBudget,
    /// Texels along a side of its maps.
    pub texture: u32,
    /// Metres. Taken where a file's own size is absurd.
    pub usual_length: f32,
    /// Metres, least and greatest. A file's size outside this is taken to be in other units.
    pub believable_length: [f32; 2],
    /// The axes of the item frame that lie to the right and upwards when it is drawn on a page.
    pub on_page: [Vec3; 2],
    pub(crate) name: &'static str,
    pub(crate) length_axis: Vec3,
    /// Whether it can be aimed by its top, where it has no `sight` socket.
    pub(crate) has_sight: bool,
    /// Metres from the eye to its sight in first person, if it is looked through and not merely along.
    pub eye_relief: Option<f32>,
    /// How a hand takes its main grip, and any other.
    pub(crate) clasps: [Clasp; 2],
    /// With one grip, and with two.
    pub(crate) styles: [Style; 2],
    pub(crate) manner: Manner,
    pub(crate) at_hip: AtHip,
    /// Metres. A longer one is slung on the back.
    pub(crate) longest_at_hip: f32,
    pub(crate) on_back: OnBack,
    /// Whether its bulk is off its +Y axis, so that it is slung by the middle of its box.
    pub(crate) is_lopsided: bool,
    /// Whether the second hand takes its grip, when it is mounted on another item.
    pub(crate) lends_grip: bool,
    pub(crate) strikes_with: Striking,
}

/// What of it does the harm in a blow.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Striking {
    /// All that is beyond the hand.
    Blade,
    Head,
    Whole,
}

/// How the fingers close on a grip.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Clasp {
    Fist,
    /// A fist, with the index finger out on a trigger.
    Trigger,
    /// In an upturned palm, as a fore-end is.
    Cradle,
    /// Three fingers on a string.
    Hook,
    /// A fist behind a board, which faces away from the wrist or lies along the forearm.
    BehindBoard,
}

/// What the arms do for it, beyond following the clip.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Manner {
    Swung,
    /// Held still while a spell is cast.
    Steadied,
    /// Turned so that its +Z points where the clip points the hand.
    Levelled,
}

/// How it hangs from the belt.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum AtHip {
    /// By its guard, with its tip down and behind.
    Trailing,
    /// With its haft dropped through the belt.
    ByItsHead,
    /// With its +Z down, and low enough to draw.
    Holstered,
    /// With its +Z down.
    SpineUp,
    /// By its top, with its +Z away from the body.
    MouthUp,
}

/// How it lies across the back.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum OnBack {
    TipUp,
    /// With its grip at the shoulder.
    TipDown,
    /// With its grip at the shoulder and its +Z down.
    MuzzleDown,
    /// With its tip up and its +Z away from the body.
    FaceOut,
}

impl Kind {
    /// The kind's defaults.
    #[inline]
    pub const fn habits(self) -> Habits {
        match self {
            Self::Blade => BLADE,
            Self::Hafted => HAFTED,
            Self::Staff => STAFF,
            Self::Bow => BOW,
            Self::Arrow => ARROW,
            Self::Quiver => QUIVER,
            Self::Tome => TOME,
            Self::Gun => GUN,
            Self::Shield => SHIELD,
            Self::Prop => PROP,
            Self::Scope => SCOPE,
            Self::Suppressor => SUPPRESSOR,
            Self::Foregrip => FOREGRIP,
            Self::Scabbard => SCABBARD,
        }
    }
}

/// Metres. Anything longer that hung straight down from the belt would knock against the shin.
const LONGEST_HANGING: f32 = 0.85;
const UPRIGHT_FROM_THE_SIDE: [Vec3; 2] = [Vec3::Z, Vec3::Y];
const UPRIGHT_FROM_THE_FRONT: [Vec3; 2] = [Vec3::X, Vec3::Y];

/// What the kinds below start from.
const USUAL: Habits = Habits {
    name: "",
    hand: Some(Role::Main),
    firmness: 1.0,
    slots: &[Slot::OffHip, Slot::MainHip, Slot::MainShoulder, Slot::OffShoulder, Slot::MainBelt, Slot::OffBelt],
    triangles: TriangleBudget::PerMetre(40_000),
    texture: 2048,
    usual_length: 1.0,
    believable_length: [0.1, 2.0],
    on_page: [Vec3::Y, Vec3::Z],
    length_axis: Vec3::Y,
    has_sight: false,
    eye_relief: None,
    clasps: [Clasp::Fist; 2],
    styles: [Style::OneHanded, Style::TwoHanded],
    manner: Manner::Swung,
    at_hip: AtHip::Trailing,
    longest_at_hip: f32::INFINITY,
    on_back: OnBack::TipUp,
    is_lopsided: false,
    lends_grip: false,
    strikes_with: Striking::Whole,
};

const BLADE: Habits = Habits {
    name: "blade",
    usual_length: 0.95,
    believable_length: [0.1, 2.2],
    on_back: OnBack::TipDown,
    strikes_with: Striking::Blade,
    ..USUAL
};

const HAFTED: Habits = Habits {
    name: "hafted",
    usual_length: 0.65,
    believable_length: [0.15, 2.0],
    strikes_with: Striking::Head,
    at_hip: AtHip::ByItsHead,
    longest_at_hip: LONGEST_HANGING,
    ..USUAL
};

const STAFF: Habits = Habits {
    name: "staff",
    slots: &[Slot::MainShoulder, Slot::OffShoulder, Slot::Back],
    usual_length: 1.7,
    believable_length: [0.7, 3.5],
    styles: [Style::OneHanded, Style::Polearm],
    manner: Manner::Steadied,
    strikes_with: Striking::Head,
    ..USUAL
};

const BOW: Habits = Habits {
    name: "bow",
    hand: Some(Role::Off),
    // A tight fist twists a bow as it is loosed.
    firmness: 0.88,
    slots: &[Slot::OffShoulder, Slot::MainShoulder, Slot::Back],
    usual_length: 1.3,
    believable_length: [0.5, 2.2],
    styles: [Style::Bow; 2],
    is_lopsided: true,
    ..USUAL
};

const ARROW: Habits = Habits {
    name: "arrow",
    hand: Some(Role::Draw),
    slots: &[Slot::MainBelt, Slot::SmallOfBack],
    triangles: TriangleBudget::Fixed(8_000),
    texture: 1024,
    usual_length: 0.75,
    believable_length: [0.25, 1.2],
    clasps: [Clasp::Hook; 2],
    ..USUAL
};

const QUIVER: Habits = Habits {
    name: "quiver",
    hand: None,
    slots: &[Slot::SmallOfBack, Slot::MainShoulder, Slot::MainHip, Slot::OffShoulder],
    triangles: TriangleBudget::Fixed(20_000),
    usual_length: 0.6,
    believable_length: [0.25, 1.1],
    on_page: UPRIGHT_FROM_THE_FRONT,
    at_hip: AtHip::MouthUp,
    // Any longer, and it would knock against the thigh from the small of the back too.
    longest_at_hip: 0.7,
    on_back: OnBack::FaceOut,
    ..USUAL
};

const TOME: Habits = Habits {
    name: "tome",
    hand: Some(Role::Off),
    slots: &[Slot::MainBelt, Slot::MainHip, Slot::OffHip, Slot::OffBelt],
    triangles: TriangleBudget::Fixed(20_000),
    texture: 1024,
    usual_length: 0.28,
    believable_length: [0.1, 0.7],
    on_page: UPRIGHT_FROM_THE_SIDE,
    at_hip: AtHip::SpineUp,
    ..USUAL
};

const GUN: Habits = Habits {
    name: "gun",
    slots: &[Slot::MainHip, Slot::OffHip, Slot::MainShoulder, Slot::OffShoulder, Slot::MainBelt, Slot::OffBelt],
    usual_length: 0.4,
    believable_length: [0.1, 1.8],
    on_page: UPRIGHT_FROM_THE_SIDE,
    length_axis: Vec3::Z,
    has_sight: true,
    clasps: [Clasp::Trigger, Clasp::Cradle],
    styles: [Style::Pistol, Style::LongGun],
    manner: Manner::Levelled,
    at_hip: AtHip::Holstered,
    longest_at_hip: LONGEST_HANGING,
    on_back: OnBack::MuzzleDown,
    is_lopsided: true,
    ..USUAL
};

const SHIELD: Habits = Habits {
    name: "shield",
    hand: Some(Role::Off),
    slots: &[Slot::Back, Slot::OffShoulder, Slot::MainShoulder],
    triangles: TriangleBudget::Fixed(20_000),
    usual_length: 0.8,
    believable_length: [0.2, 1.8],
    on_page: UPRIGHT_FROM_THE_FRONT,
    clasps: [Clasp::BehindBoard, Clasp::Fist],
    styles: [Style::Shield; 2],
    on_back: OnBack::FaceOut,
    is_lopsided: true,
    ..USUAL
};

const PROP: Habits = Habits {
    name: "prop",
    slots: &[Slot::OffBelt, Slot::MainBelt, Slot::OffHip, Slot::MainHip, Slot::SmallOfBack],
    triangles: TriangleBudget::Fixed(10_000),
    texture: 1024,
    usual_length: 0.25,
    believable_length: [0.015, 1.2],
    on_page: UPRIGHT_FROM_THE_SIDE,
    at_hip: AtHip::MouthUp,
    longest_at_hip: LONGEST_HANGING,
    ..USUAL
};

const SCOPE: Habits = Habits {
    name: "scope",
    usual_length: 0.25,
    believable_length: [0.03, 0.5],
    eye_relief: Some(0.09),
    length_axis: Vec3::Z,
    at_hip: AtHip::SpineUp,
    ..PROP
};

const SUPPRESSOR: Habits = Habits { name: "suppressor", usual_length: 0.18, eye_relief: None, ..SCOPE };

const FOREGRIP: Habits =
    Habits { name: "foregrip", usual_length: 0.11, believable_length: [0.04, 0.25], lends_grip: true, ..PROP };

const SCABBARD: Habits = Habits {
    name: "scabbard",
    hand: None,
    triangles: TriangleBudget::Fixed(20_000),
    texture: 1024,
    usual_length: 0.8,
    believable_length: [0.05, 2.0],
    ..USUAL
};
