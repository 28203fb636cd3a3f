//! Haft's own stances.

use glam::{Vec3, vec3};

use super::{Gaze, ItemPoint, Landmark, Occasion, Stance, Style};

impl Stance {
    /// Haft's own stance, to change and give to [`Library::set_stance`](crate::Library::set_stance). `None` where the
    /// item simply follows the clip's arm.
    pub fn usual(style: Style, occasion: Occasion) -> Option<Self> {
        let [carried, aimed, in_view] = match style {
            Style::OneHanded => [None, None, Some(HAND_IN_VIEW)],
            Style::TwoHanded => [BLADE_ACROSS, BLADE_ON_GUARD, BLADE_IN_VIEW].map(Some),
            Style::Polearm => [PORT_ARMS, CHARGE, POLEARM_IN_VIEW].map(Some),
            Style::Shield => [SHIELD_AT_SIDE, SHIELD_RAISED, SHIELD_IN_VIEW].map(Some),
            Style::LongGun => [LOW_READY, SHOULDERED, GUN_IN_VIEW].map(Some),
            Style::Pistol => [PISTOL_AT_SIDE, ARM_OUT, PISTOL_IN_VIEW].map(Some),
            Style::CuppedPistol => [PISTOL_LOW, ARMS_OUT, PISTOL_IN_VIEW].map(Some),
            Style::Bow => [BOW_AT_SIDE, FULL_DRAW, BOW_IN_VIEW].map(Some),
            Style::Upright => [KEPT_LEVEL, HELD_UP, LEVEL_IN_VIEW].map(Some),
            Style::Hanging => [HANGING_AT_SIDE, HUNG_OUT, HUNG_IN_VIEW].map(Some),
        };
        let [reloading, reloading_in_view] = match style {
            Style::LongGun => [GUN_TUCKED, GUN_TIPPED_IN_VIEW].map(Some),
            Style::Pistol | Style::CuppedPistol => [PISTOL_DRAWN_IN, PISTOL_TIPPED_IN_VIEW].map(Some),
            _ => [None; 2],
        };
        match occasion {
            Occasion::Carried => carried,
            Occasion::Aimed => aimed,
            Occasion::InView => in_view,
            Occasion::Readied => (style == Style::Bow).then_some(NOCKING),
            Occasion::Reloading => reloading,
            Occasion::ReloadingInView => reloading_in_view,
        }
    }
}

/// What the stances below start from: a grip before the shoulder, with the elbows hanging.
const AT_EASE: Stance = Stance {
    point: ItemPoint::Grip,
    landmark: Landmark::Shoulder,
    offset: vec3(0.0, -0.6, 0.5),
    give: Vec3::splat(0.1),
    tip: Vec3::Y,
    side: Vec3::Z,
    leeway: Vec3::splat(12.0),
    turn: 0.0,
    bend: 0.6,
    elbows: [vec3(0.45, -1.0, -0.5), vec3(-0.45, -1.0, -0.5)],
    gaze: Gaze::Clip,
};

/// What points at the target may only be canted about that line.
const AIMING: Stance = Stance {
    leeway: vec3(0.0, 0.0, 3.0),
    elbows: [vec3(0.6, -1.0, -0.1), vec3(-0.4, -1.0, 0.0)],
    gaze: Gaze::Sights,
    ..AT_EASE
};

const IN_VIEW: Stance =
    Stance { landmark: Landmark::Eye, give: Vec3::splat(0.05), leeway: Vec3::splat(6.0), ..AT_EASE };

const HAND_IN_VIEW: Stance =
    Stance { offset: vec3(0.42, -0.48, 0.72), tip: vec3(-0.1, 0.9, 0.45), leeway: Vec3::splat(15.0), ..IN_VIEW };

const BLADE_ACROSS: Stance =
    Stance { point: ItemPoint::BetweenHands, offset: vec3(-0.15, -0.68, 0.52), tip: vec3(0.3, 0.85, 0.6), ..AT_EASE };

const BLADE_ON_GUARD: Stance = Stance {
    point: ItemPoint::BetweenHands,
    landmark: Landmark::Breastbone,
    offset: vec3(0.0, -0.5, 0.55),
    tip: vec3(0.0, 0.5, 0.87),
    side: Vec3::NEG_Y,
    leeway: vec3(6.0, 10.0, 0.0),
    turn: -10.0,
    gaze: Gaze::Target,
    ..AT_EASE
};

const BLADE_IN_VIEW: Stance =
    Stance { point: ItemPoint::BetweenHands, offset: vec3(0.25, -0.5, 0.65), tip: vec3(0.05, 0.9, 0.45), ..IN_VIEW };

/// The head is on the side of the hand that is nearer to it.
const PORT_ARMS: Stance = Stance {
    point: ItemPoint::BetweenHands,
    landmark: Landmark::Breastbone,
    offset: vec3(0.0, -0.52, 0.3),
    tip: vec3(-0.68, 0.68, 0.28),
    leeway: vec3(12.0, 40.0, 12.0),
    ..AT_EASE
};

const CHARGE: Stance = Stance {
    point: ItemPoint::BetweenHands,
    landmark: Landmark::Breastbone,
    offset: vec3(0.2, -0.55, 0.15),
    give: Vec3::splat(0.15),
    tip: vec3(0.0, 0.1, 1.0),
    side: Vec3::NEG_Y,
    leeway: vec3(2.0, 30.0, 0.0),
    turn: 50.0,
    elbows: [vec3(0.4, -0.4, -1.0), vec3(-0.6, -1.0, 0.0)],
    gaze: Gaze::Target,
    ..AT_EASE
};

const POLEARM_IN_VIEW: Stance = Stance {
    point: ItemPoint::BetweenHands,
    offset: vec3(0.15, -0.5, 0.55),
    tip: vec3(-0.45, 0.4, 0.8),
    side: Vec3::NEG_Y,
    leeway: vec3(6.0, 40.0, 6.0),
    ..IN_VIEW
};

const SHIELD_AT_SIDE: Stance = Stance {
    point: ItemPoint::Middle,
    offset: vec3(0.28, -0.7, 0.3),
    give: vec3(0.1, 0.2, 0.2),
    side: vec3(1.0, 0.0, 0.45),
    leeway: vec3(7.0, 20.0, 14.0),
    elbows: [vec3(0.3, -0.6, -1.0); 2],
    ..AT_EASE
};

const SHIELD_RAISED: Stance = Stance {
    point: ItemPoint::Middle,
    landmark: Landmark::Breastbone,
    offset: vec3(0.1, -0.35, 0.6),
    give: vec3(0.1, 0.2, 0.2),
    leeway: vec3(3.0, 3.0, 18.0),
    turn: -20.0,
    elbows: [vec3(1.0, -0.7, 0.0); 2],
    gaze: Gaze::Target,
    ..AT_EASE
};

const SHIELD_IN_VIEW: Stance = Stance {
    point: ItemPoint::Middle,
    offset: vec3(0.6, -0.7, 0.7),
    give: Vec3::splat(0.1),
    side: vec3(0.6, 0.0, 1.0),
    leeway: Vec3::splat(15.0),
    ..IN_VIEW
};

const LOW_READY: Stance = Stance {
    point: ItemPoint::Butt,
    landmark: Landmark::Pocket,
    offset: vec3(0.08, -0.2, 0.05),
    give: vec3(0.05, 0.08, 0.05),
    side: vec3(-0.56, -0.58, 0.6),
    tip: vec3(-0.3, 1.0, 0.4),
    leeway: vec3(6.0, 8.0, 15.0),
    elbows: [vec3(0.7, -0.8, -0.5), vec3(-0.4, -1.0, -0.4)],
    ..AT_EASE
};

const SHOULDERED: Stance = Stance {
    point: ItemPoint::Butt,
    landmark: Landmark::Pocket,
    offset: vec3(0.0, 0.05, 0.0),
    give: vec3(0.03, 0.02, 0.01),
    turn: 40.0,
    bend: 0.75,
    ..AIMING
};

const GUN_IN_VIEW: Stance =
    Stance { offset: vec3(0.25, -0.38, 0.45), side: vec3(-0.06, 0.0, 1.0), leeway: Vec3::splat(2.0), ..IN_VIEW };

const PISTOL_AT_SIDE: Stance =
    Stance { offset: vec3(0.2, -1.0, 0.3), tip: vec3(0.0, 0.45, 0.9), side: vec3(0.05, -0.9, 0.45), ..AT_EASE };

const PISTOL_LOW: Stance =
    Stance { landmark: Landmark::Breastbone, offset: vec3(0.0, -0.7, 0.45), side: vec3(0.0, -0.65, 0.76), ..AT_EASE };

const ARM_OUT: Stance = Stance { offset: vec3(-0.15, 0.15, 1.05), give: vec3(0.2, 0.15, 0.08), turn: -30.0, ..AIMING };

const ARMS_OUT: Stance = Stance {
    landmark: Landmark::Breastbone,
    offset: vec3(0.03, 0.15, 0.88),
    give: vec3(0.1, 0.15, 0.08),
    turn: 10.0,
    elbows: [vec3(0.6, -1.0, 0.0), vec3(-0.6, -1.0, 0.0)],
    ..AIMING
};

const PISTOL_IN_VIEW: Stance = Stance { offset: vec3(0.2, -0.3, 0.7), leeway: Vec3::splat(2.0), ..IN_VIEW };

/// The stock is under the arm, and the well is turned towards the other hand.
const GUN_TUCKED: Stance = Stance {
    landmark: Landmark::Breastbone,
    offset: vec3(0.25, -0.35, 0.32),
    side: vec3(-0.35, 0.35, 0.87),
    tip: vec3(0.45, 1.0, 0.0),
    leeway: vec3(10.0, 10.0, 12.0),
    elbows: [vec3(0.8, -0.8, -0.4), vec3(-0.6, -1.0, -0.2)],
    ..AT_EASE
};

const GUN_TIPPED_IN_VIEW: Stance =
    Stance { offset: vec3(0.22, -0.33, 0.5), side: vec3(-0.4, 0.35, 0.85), tip: vec3(0.55, 1.0, 0.0), ..IN_VIEW };

const PISTOL_DRAWN_IN: Stance =
    Stance { offset: vec3(0.1, -0.15, 0.5), side: vec3(-0.35, 0.45, 0.8), tip: vec3(0.6, 1.0, 0.0), ..GUN_TUCKED };

const PISTOL_TIPPED_IN_VIEW: Stance = Stance { offset: vec3(0.15, -0.13, 0.68), ..GUN_TIPPED_IN_VIEW };

const KEPT_LEVEL: Stance =
    Stance { offset: vec3(0.08, -0.52, 0.62), side: vec3(-0.2, 0.0, 1.0), leeway: vec3(3.0, 120.0, 3.0), ..AT_EASE };

const HELD_UP: Stance = Stance { offset: vec3(0.3, -0.05, 0.8), turn: -10.0, gaze: Gaze::Target, ..KEPT_LEVEL };

const LEVEL_IN_VIEW: Stance = Stance { offset: vec3(0.36, -0.4, 0.75), leeway: KEPT_LEVEL.leeway, ..IN_VIEW };

const HANGING_AT_SIDE: Stance = Stance { offset: vec3(0.3, -1.0, 0.12), leeway: vec3(4.0, 30.0, 20.0), ..AT_EASE };

/// The palm is down, so the item's own top points back along the arm. It then swings down about its bail.
const HUNG_OUT: Stance = Stance {
    offset: vec3(0.1, 0.1, 0.9),
    tip: vec3(0.0, 0.2, -1.0),
    side: Vec3::NEG_X,
    leeway: vec3(3.0, 3.0, 25.0),
    elbows: [vec3(1.0, -0.7, 0.0); 2],
    ..HELD_UP
};

const HUNG_IN_VIEW: Stance = Stance { landmark: Landmark::Eye, offset: vec3(0.45, 0.1, 0.8), turn: 0.0, ..HUNG_OUT };

const BOW_AT_SIDE: Stance = Stance {
    offset: vec3(0.28, -0.95, 0.35),
    tip: vec3(0.05, 0.5, 0.87),
    side: vec3(0.0, -0.87, 0.5),
    leeway: Vec3::splat(20.0),
    ..AT_EASE
};

const BOW_IN_VIEW: Stance =
    Stance { offset: vec3(0.4, -0.45, 0.8), tip: vec3(-0.45, 0.85, 0.25), leeway: Vec3::splat(12.0), ..IN_VIEW };

/// Near enough for the other hand to reach the string. The draw then pushes the bow as well as pulling that.
const NOCKING: Stance = Stance {
    landmark: Landmark::Breastbone,
    offset: vec3(0.0, -0.05, 0.95),
    tip: vec3(-0.3, 1.0, 0.0),
    leeway: vec3(0.0, 0.0, 12.0),
    turn: -40.0,
    bend: 0.8,
    elbows: [vec3(1.0, -0.8, 0.0), vec3(-1.0, -0.2, -0.3)],
    gaze: Gaze::Target,
    ..AT_EASE
};

/// Side on, with the bow arm long and the other elbow behind the arrow.
const FULL_DRAW: Stance = Stance {
    point: ItemPoint::Nock,
    landmark: Landmark::Jaw,
    offset: vec3(-0.03, 0.0, 0.0),
    give: vec3(0.02, 0.03, 0.04),
    leeway: vec3(0.0, 0.0, 8.0),
    turn: -62.0,
    bend: 1.0,
    elbows: [vec3(1.0, -0.6, 0.0), vec3(-0.6, 0.35, -1.0)],
    gaze: Gaze::Target,
    ..AT_EASE
};
