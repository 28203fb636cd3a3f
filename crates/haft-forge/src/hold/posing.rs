//! Decides which hand or slot takes each item, and poses the character to suit.

use std::collections::BTreeSet;

use glam::{Affine3A, Vec3};
use haft_core::{Archery, Grasp, Hold, Item, Kind, Local, Rig, RigError, Role, Side, Slot, Stowed};

use super::HoldOptions;

/// The longest draw that a character can make, in lengths of its arm.
const DRAW_IN_ARMS: f32 = 1.35;

/// A character and its items, posed.
pub struct Posed<'a> {
    pub pose: Vec<Local>,
    pub placed: Vec<Placed<'a>>,
    /// The joints that grasps set.
    pub finger_joints: BTreeSet<usize>,
}

/// An item, or a part of its kit, and where it shows.
pub struct Placed<'a> {
    pub item: &'a Item,
    /// Which of the items that were given it is, or belongs to.
    pub entry: usize,
    pub joint: usize,
    /// From the item to the model. Arrows in a quiver have several.
    pub places: Vec<Affine3A>,
    /// A bow's bones.
    pub bone_motions: Vec<Affine3A>,
    pub slot: Option<Slot>,
    pub hands: Vec<Side>,
}

struct Posing<'a, 'b> {
    rig: &'b Rig,
    options: &'b HoldOptions,
    posed: Posed<'a>,
    is_busy: [bool; 2],
}

pub fn pose<'a>(rig: &Rig, pose: Vec<Local>, items: &'a [Item], options: &HoldOptions) -> Result<Posed<'a>, RigError> {
    let is_off = |item: &Item| item.kind.habits().hand == Some(Role::Off);
    let main = options
        .hand
        .zip(items.first())
        .map_or(options.main, |(hand, item)| if is_off(item) { hand.other() } else { hand });
    let mut posing = Posing {
        rig,
        options,
        posed: Posed { pose, placed: Vec::new(), finger_joints: BTreeSet::new() },
        is_busy: [false; 2],
    };

    let is_drawing = options.draw.is_some() && items.iter().any(|item| item.kind == Kind::Bow);
    let (mut held, mut stowed) = (Vec::new(), Vec::new());
    for (entry, item) in items.iter().enumerate() {
        let side = if is_off(item) { main.other() } else { main };

        let is_wanted = item.kind.habits().hand.is_some() && !options.stow && (!is_drawing || item.kind == Kind::Bow);
        if is_wanted && !std::mem::replace(&mut posing.is_busy[side as usize], true) {
            held.push((entry, item, side));
        } else {
            stowed.push((entry, item));
        }
        // First-person arms have no back to carry a quiver on.
        stowed.extend(item.quiver.as_deref().filter(|_| rig.torso().is_ok()).map(|quiver| (entry, quiver)));
    }
    for (entry, item, side) in held {
        posing.hold(entry, item, side)?;
    }
    if !stowed.is_empty() {
        let places = rig.stow(&Vec::from_iter(stowed.iter().map(|&(_, item)| item)), main)?;
        for ((entry, item), place) in stowed.into_iter().zip(places) {
            let full = || {
                RigError::new(
                    format!("there is no free place for `{}`", item.name),
                    "carry less, or give it another `stow.slot`",
                )
            };
            posing.stow(entry, item, &items[entry], place.ok_or_else(full)?);
        }
    }
    Ok(posing.posed)
}

impl<'a> Posing<'a, '_> {
    fn grasp(&self, hold: &Hold, side: Side) -> Result<Grasp, RigError> {
        Ok(self.rig.hand(side)?.grasp(hold, self.rig.item_scale()))
    }

    /// Closes the fingers, and returns where what they hold is.
    fn close(&mut self, grasp: &Grasp) -> Affine3A {
        grasp.apply(&mut self.posed.pose, 1.0);
        self.posed.finger_joints.extend(grasp.joints());
        self.rig.held_place(&self.posed.pose, grasp)
    }

    fn place(&mut self, entry: usize, item: &'a Item, joint: usize, places: Vec<Affine3A>) -> &mut Placed<'a> {
        let bone_motions = vec![Affine3A::IDENTITY; item.bow.map_or(0, |bow| bow.bone_points().len())];
        self.posed.placed.push(Placed { item, entry, joint, places, bone_motions, slot: None, hands: Vec::new() });
        self.posed.placed.last_mut().expect("one has just been added")
    }

    fn hold(&mut self, entry: usize, item: &'a Item, side: Side) -> Result<(), RigError> {
        let no_grip = || RigError::new(format!("`{}` has no grip", item.name), "build it again");
        let grasp = self.grasp(&Hold::of(item, 0).ok_or_else(no_grip)?, side)?;
        if let Some((share, archery)) = self.options.draw.zip(Archery::new(item, &grasp, side)) {
            return self.draw(entry, item, side, &grasp, archery, share);
        }
        let second = Hold::of(item, 1).filter(|_| !self.is_busy[side.other() as usize]);
        let second = second.zip(self.rig.arm(side.other()).ok());
        if let Some((_, arm)) = second.as_ref().filter(|_| self.options.clip.is_none()) {
            // In the reference pose the hands are too far apart. Across the body, the other hand can reach it.
            if item.kind == Kind::Gun {
                self.stand(side, &grasp, Vec3::new(-0.05, -0.4, 0.45), Vec3::Y, Vec3::new(-0.8, 0.0, 0.6));
            } else {
                let apart = item.grips[1].point.y * self.rig.item_scale() / self.rig.arm_length(arm);
                let tip = Vec3::new(-0.7 * apart.signum(), 1.0, 0.05).normalize();
                self.stand(side, &grasp, Vec3::new(-0.3, -0.45, 0.6) - tip * apart / 2.0, tip, Vec3::Z);
            }
        }
        let model_from_item = self.close(&grasp);
        let mut hands = vec![side];
        if let Some((hold, arm)) = second {
            let grasp = self.grasp(&hold, side.other())?;
            let elbow = self.elbow(Vec3::NEG_Y);
            self.rig.reach(&mut self.posed.pose, arm, grasp.item(), model_from_item, elbow, 1.0);
            self.close(&grasp);
            self.is_busy[side.other() as usize] = true;
            hands.push(side.other());
        }
        self.place(entry, item, grasp.item().joint(), vec![model_from_item]).hands = hands;
        Ok(())
    }

    fn draw(
        &mut self,
        entry: usize,
        item: &'a Item,
        side: Side,
        grasp: &Grasp,
        mut archery: Archery,
        share: f32,
    ) -> Result<(), RigError> {
        let (Some(bow), arm) = (item.bow, self.rig.arm(side.other())?) else { return Ok(()) };
        if self.options.clip.is_none() {
            // An archer stands side on, and shoots along the line of the shoulders.
            self.stand(side, grasp, Vec3::new(1.08, 0.12, 0.3), Vec3::Y, Vec3::X);
        }
        let (mut model_from_bow, hook) = (self.close(grasp), self.grasp(&Hold::string(), side.other())?);
        let in_clip = Vec3::from(self.rig.held_place(&self.posed.pose, &hook).translation);
        let in_bow = model_from_bow.inverse().transform_point3(in_clip);
        // An archery clip has its own idea of full draw, and of where the elbow goes.
        let is_archery = self.options.clip.is_some() && archery.is_in_line(in_bow);
        let mut draw_length = bow.draw_length.min(DRAW_IN_ARMS * self.rig.arm_length(arm) / self.rig.item_scale());
        if is_archery {
            self.rig.reach(
                &mut self.posed.pose,
                self.rig.arm(side)?,
                grasp.item(),
                archery.aligned(model_from_bow, in_clip),
                None,
                1.0,
            );
            model_from_bow = self.close(grasp);
            draw_length = bow.draw_length.min(-model_from_bow.inverse().transform_point3(in_clip).z);
        }
        archery
            .update(Some(bow.nocking_point.lerp(bow.nocking_point.with_z(-draw_length), share.clamp(0.0, 1.0))), 0.0);
        let elbow = (!is_archery).then(|| model_from_bow.transform_vector3(Vec3::new(0.6 * side.sign(), 0.3, -1.0)));
        self.rig.reach(&mut self.posed.pose, arm, hook.item(), model_from_bow * archery.last_arrow(), elbow, 1.0);

        // The string goes where the fingers really are, which on a short arm is not where they were sent.
        let fingers = Vec3::from(self.close(&hook).translation);
        let bent = archery.update(Some(model_from_bow.inverse().transform_point3(fingers)), 0.0);
        let joint = grasp.item().joint();
        let placed = self.place(entry, item, joint, vec![model_from_bow]);
        (placed.bone_motions, placed.hands) = (bow.skin(&bent).to_vec(), vec![side]);
        if let Some((arrow, bow_from_arrow)) = item.arrow.as_deref().zip(archery.arrow()) {
            self.place(entry, arrow, joint, vec![model_from_bow * bow_from_arrow]);
        }
        Ok(())
    }

    /// Brings a held item to a place from its shoulder, in arm's lengths. Vectors are outwards, up and forward.
    fn stand(&mut self, side: Side, grasp: &Grasp, from_shoulder: Vec3, tip: Vec3, working_side: Vec3) {
        let Ok(arm) = self.rig.arm(side) else { return };
        let Some(wanted) = self.rig.before_shoulder(&self.posed.pose, arm, from_shoulder, tip, working_side) else {
            return;
        };
        let elbow = self.rig.beside_body(arm, Vec3::new(0.4, -1.0, -0.5));
        self.rig.reach(&mut self.posed.pose, arm, grasp.item(), wanted, elbow, 1.0);
    }

    /// A clip has its own idea of where the elbow goes.
    fn elbow(&self, way_in_body: Vec3) -> Option<Vec3> {
        let torso = self.rig.torso().ok().filter(|_| self.options.clip.is_none())?;
        Some(torso.model_from_body.transform_vector3(way_in_body))
    }

    /// `owner` is the item itself, or the bow whose quiver it is.
    fn stow(&mut self, entry: usize, item: &'a Item, owner: &'a Item, stowed: Stowed) {
        let model_from_item = stowed.model_from_item(self.rig.model_from_joint(&self.posed.pose, stowed.joint()), 0.0);
        self.place(entry, item, stowed.joint(), vec![model_from_item]).slot = Some(stowed.slot);
        if let Some(arrow) = owner.arrow.as_deref().filter(|_| item.kind == Kind::Quiver && owner.quiver.is_some()) {
            let places =
                owner.arrows_in_quiver().map(|quiver_from_arrow| model_from_item * quiver_from_arrow).collect();
            self.place(entry, arrow, stowed.joint(), places).slot = Some(stowed.slot);
        }
    }
}
