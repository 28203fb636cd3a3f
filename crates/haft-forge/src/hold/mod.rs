//! Puts built items on a character, and shows and measures the result.

mod contact;
mod figure;
mod picture;
mod posing;
mod signature;

use std::path::{Path, PathBuf};

use glam::{Affine3A, Quat, Vec3};
use haft_core::{Side, Slot};
use haft_io::{Clip, Track};
use serde::Serialize;

pub use self::contact::Contact;
pub use self::figure::Figure;
use self::figure::{check_is_glb, rig_error, write};
use self::posing::{Posed, Prop};
use crate::Error;
use crate::set::{files_behind, not_ours};

/// The one-frame clip that holds the solved fingers.
const GRIP_CLIP: &str = "haft_grip";

/// How a character is to carry its items.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct HoldOptions {
    /// The hand that takes the first item, whatever its kind. By default each goes to the hand that its kind says.
    pub hand: Option<Side>,
    /// The dominant hand, where `hand` does not imply it.
    pub main: Side,
    /// The clip to pose the body with. By default it is in its reference pose.
    pub clip: Option<String>,
    /// Seconds into that clip.
    pub time: f32,
    /// Whether everything is stowed. Otherwise only what finds no free hand is.
    pub stow: bool,
    /// How far a held bow is drawn, from 0 to 1.
    pub draw: Option<f32>,
}

/// What [`Figure::hold`] did.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct HoldReport {
    /// Each item that shows, a bow's kit included.
    pub items: Vec<Carried>,
    /// Where the picture is.
    pub picture: PathBuf,
    /// What was wrong but could be worked round.
    pub warnings: Vec<String>,
}

/// Where an item is, as any engine can use it: parent it to `bone` with this transform.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Carried {
    /// The item's name.
    pub name: String,
    /// The joint that it follows.
    pub bone: String,
    /// In that joint's space and units.
    pub translation: Vec3,
    /// In that joint's space.
    pub rotation: Quat,
    /// It undoes the joint's own scale.
    pub scale: Vec3,
    /// Where it is stowed, if it is.
    pub slot: Option<Slot>,
    /// One for each hand on it.
    pub contacts: Vec<Contact>,
}

impl Figure {
    /// Poses the character with the items in the given folders, and writes it to `out` with a picture beside it.
    pub fn hold(&self, folders: &[PathBuf], options: &HoldOptions, out: &Path) -> Result<HoldReport, Error> {
        let picture = out.with_extension("png");
        self.check_may_write(out, &picture, folders)?;

        let posed = posing::pose(self, folders, options)?;
        let motions = self.character.motions(&posed.pose);
        let report = HoldReport {
            items: posed.props.iter().map(|prop| self.carried(prop, &posed, &motions)).collect(),
            picture,
            warnings: [self.warnings(), &posed.warnings].concat(),
        };
        write(out, &self.posed_file(&posed))?;
        write(&report.picture, &signature::signed_png(&picture::draw(self, &posed, &motions, &report)))?;
        Ok(report)
    }

    /// How each hand sits on the item in a folder, with nothing written.
    pub fn contacts(&self, folder: &Path) -> Result<Vec<Contact>, Error> {
        let posed = posing::pose(self, &[folder], &HoldOptions::default())?;
        Ok(self.carried(&posed.props[0], &posed, &self.character.motions(&posed.pose)).contacts)
    }

    fn check_may_write(&self, out: &Path, picture: &Path, folders: &[PathBuf]) -> Result<(), Error> {
        check_is_glb(out)?;
        let of_items = Vec::from_iter(folders.iter().flat_map(|folder| files_behind(folder)));
        [out, picture].into_iter().try_for_each(|path| self.check_is_no_input(path, &of_items))?;
        if !signature::is_replaceable(picture) {
            return Err(not_ours(picture));
        }
        Ok(())
    }

    fn carried(&self, prop: &Prop, posed: &Posed, motions: &[Affine3A]) -> Carried {
        let (scale, rotation, translation) = self.on_joint(prop, posed)[0].to_scale_rotation_translation();
        let hands = prop.hands.iter().filter_map(|&side| self.rig.hand(side).ok());
        let contact = |hand| {
            Contact::measure(&self.character, motions, hand, &prop.parts_at(prop.places[0]), self.rig.item_scale())
        };
        Carried {
            name: prop.name.clone(),
            bone: self.character.joints[prop.joint].name.clone(),
            translation,
            rotation,
            scale,
            slot: prop.slot,
            contacts: hands.map(contact).collect(),
        }
    }

    /// Each of its places, in the space of the joint that it follows.
    fn on_joint(&self, prop: &Prop, posed: &Posed) -> Vec<Affine3A> {
        let joint_from_model = self.rig.model_from_joint(&posed.pose, prop.joint).inverse();
        prop.places.iter().map(|&model_from_item| joint_from_model * model_from_item).collect()
    }

    fn posed_file(&self, posed: &Posed) -> Vec<u8> {
        let mut glb = self.character.to_glb();
        let changed = posed.pose.iter().enumerate().filter(|&(joint, local)| *local != self.character.node_pose[joint]);
        changed.for_each(|(joint, &local)| glb.set_node(joint, local));
        for prop in &posed.props {
            glb.hang_item(&prop.name, &prop.model, prop.joint, &self.on_joint(prop, posed), &prop.bone_motions);
        }
        let hands = posed.closed.iter().filter_map(|&side| self.rig.hand(side).ok());
        let key = |joint: usize| {
            Track::new(joint, vec![(0.0, posed.pose[joint].translation)], vec![(0.0, posed.pose[joint].rotation)])
        };
        glb.add_clip(&Clip::new(GRIP_CLIP, hands.flat_map(|hand| hand.joints().skip(1)).map(key).collect()));
        glb.into_bytes()
    }
}
