//! Puts built items on a character, and shows and measures the result.

mod contact;
mod picture;
mod posing;

use std::path::{Path, PathBuf};

use glam::{Affine3A, Quat, Vec3};
use haft_core::{Rig, RigError, RigFile, Side, Slot};
use haft_io::{Character, Clip, Model, Part, Track};
use serde::Serialize;

pub use self::contact::Contact;
use self::posing::{Placed, Posed};
use crate::Error;
use crate::set::{in_folder, load_item, replace_file};
use crate::spec::{Text, most_like};

/// The one-frame clip that holds the solved fingers.
const GRIP_CLIP: &str = "haft_grip";

/// A character file, and the anatomy found in it.
#[derive(Debug)]
pub struct Figure {
    path: PathBuf,
    character: Character,
    rig: Rig,
}

impl Figure {
    /// Reads a GLB, glTF, VRM or FBX character, and the rig file beside it if there is one.
    pub fn load(path: &Path) -> Result<Self, Error> {
        let character = Character::read(path)?;
        let rig_path = rig_file_of(path);
        let stated: RigFile = if rig_path.is_file() { Text::read(&rig_path)?.parse()? } else { RigFile::default() };
        if stated.version > RigFile::VERSION {
            return Err(Error::new(
                &rig_path,
                format!("it is in format {}, from a later Haft", stated.version),
                "update Haft",
            ));
        }
        let rig = Rig::new(&character.joints, &character.skin, &stated.or(character.roles.clone()));
        Ok(Self { rig: rig.map_err(|error| rig_error(path, error))?, character, path: path.to_owned() })
    }

    /// Its anatomy.
    pub fn rig(&self) -> &Rig {
        &self.rig
    }

    /// What was wrong with the file but could be worked round.
    pub fn warnings(&self) -> &[String] {
        &self.character.warnings
    }

    /// The names of its clips.
    pub fn clips(&self) -> impl Iterator<Item = &str> {
        self.character.clips.iter().map(|clip| clip.name.as_str())
    }

    /// Its anatomy as the text of a rig file, with what was measured in comments.
    pub fn describe(&self) -> String {
        let mut text = toml::to_string(&self.rig.describe()).expect("a rig file is only names and a number");
        for hand in Side::BOTH.into_iter().filter_map(|side| self.rig.hand(side).ok()) {
            let millimetres = |length: f32| format!("{:.0}", 1e3 * length / self.rig.item_scale());
            let radii =
                hand.digits().map(|digit| Vec::from_iter(digit.map(|(_, radius)| millimetres(radius))).join("/"));
            let (side, reach, radii) = (hand.side(), millimetres(hand.reach()), Vec::from_iter(radii).join(", "));
            text += &format!(
                "\n# The {side} hand is {reach} mm from wrist to knuckle. Its digits' radii, thumb first: {radii} mm."
            );
        }
        text + "\n"
    }

    /// Adds the clips in another file with the same skeleton. A file's only clip is named after the file.
    pub fn add_clips(&mut self, path: &Path) -> Result<(), Error> {
        if self.character.adopt_clips(&Character::read(path)?, &path.file_stem().unwrap_or_default().to_string_lossy())
            == 0
        {
            return Err(Error::new(
                path,
                "it has no clip that moves this character's joints",
                "export it from the same skeleton",
            ));
        }
        Ok(())
    }

    /// Writes the character and all its clips as one GLB.
    pub fn save(&self, out: &Path) -> Result<(), Error> {
        self.write(out, &self.character.to_glb().into_bytes())
    }

    /// Poses the character with the items in the given folders, and writes it to `out` with a picture beside it.
    pub fn hold(&self, folders: &[PathBuf], options: &HoldOptions, out: &Path) -> Result<HoldReport, Error> {
        let items = folders.iter().map(|folder| load_item(folder)).collect::<Result<Vec<_>, _>>()?;
        let mut pose = self.rig.reference_pose().to_vec();
        if let Some(name) = &options.clip {
            pose.clone_from(&self.character.node_pose);
            self.clip(name)?.sample(options.time, &mut pose);
        }
        let posed = posing::pose(&self.rig, pose, &items, options).map_err(|error| rig_error(&self.path, error))?;
        let models = posed.placed.iter().map(|placed| placed.model(&folders[placed.entry]));
        let models = models.collect::<Result<Vec<_>, _>>()?;

        let motions = self.character.motions(&posed.pose);
        let carried =
            posed.placed.iter().zip(&models).map(|(placed, model)| self.carried(placed, model, &posed, &motions));
        let report = HoldReport {
            items: carried.collect(),
            picture: out.with_extension("png"),
            warnings: self.warnings().to_vec(),
        };
        self.write(out, &self.posed_file(&posed, &models))?;
        self.write(&report.picture, &picture::draw(self, &posed, &models, &motions, &report).to_png())?;
        Ok(report)
    }

    /// How each hand sits on the item in a folder, with nothing written.
    pub fn contacts(&self, folder: &Path) -> Result<Vec<Contact>, Error> {
        let (items, pose) = ([load_item(folder)?], self.rig.reference_pose().to_vec());
        let posed = posing::pose(&self.rig, pose, &items, &HoldOptions::default());
        let posed = posed.map_err(|error| rig_error(&self.path, error))?;
        let Some(held) = posed.placed.iter().find(|placed| !placed.hands.is_empty()) else { return Ok(Vec::new()) };
        let model = held.model(folder)?;
        Ok(self.carried(held, &model, &posed, &self.character.motions(&posed.pose)).contacts)
    }

    fn clip(&self, name: &str) -> Result<&Clip, Error> {
        let clips = &self.character.clips;
        // Blender puts the armature's name and a bar before each clip's.
        let is_alike = |clip: &&Clip| clip.name.rsplit('|').next().is_some_and(|bare| bare.eq_ignore_ascii_case(name));
        clips.iter().find(|clip| clip.name == name).or_else(|| clips.iter().find(is_alike)).ok_or_else(|| {
            let mend = most_like(name, self.clips())
                .map_or("`haft rig` lists its clips".to_owned(), |it| format!("did you mean `{it}`?"));
            Error::new(&self.path, format!("it has no clip called `{name}`"), mend)
        })
    }

    fn carried(&self, placed: &Placed, model: &Model, posed: &Posed, motions: &[Affine3A]) -> Carried {
        let (scale, rotation, translation) =
            self.joint_from_item(posed, placed, placed.places[0]).to_scale_rotation_translation();
        let hands = placed.hands.iter().filter_map(|&side| self.rig.hand(side).ok());
        let contact = |hand| {
            Contact::measure(
                &self.character,
                motions,
                hand,
                &placed.posed(model, placed.places[0]),
                self.rig.item_scale(),
            )
        };
        Carried {
            name: placed.item.name.clone(),
            bone: self.character.joints[placed.joint].name.clone(),
            translation,
            rotation,
            scale,
            slot: placed.slot,
            contacts: hands.map(contact).collect(),
        }
    }

    fn joint_from_item(&self, posed: &Posed, placed: &Placed, model_from_item: Affine3A) -> Affine3A {
        self.rig.model_from_joint(&posed.pose, placed.joint).inverse() * model_from_item
    }

    fn posed_file(&self, posed: &Posed, models: &[Model]) -> Vec<u8> {
        let mut glb = self.character.to_glb();
        let changed = posed.pose.iter().enumerate().filter(|&(joint, local)| *local != self.character.node_pose[joint]);
        changed.for_each(|(joint, &local)| glb.set_node(joint, local));
        for (placed, model) in posed.placed.iter().zip(models) {
            let places: Vec<_> =
                placed.places.iter().map(|&place| self.joint_from_item(posed, placed, place)).collect();
            glb.hang_item(&placed.item.name, model, placed.joint, &places, &placed.bone_motions);
        }
        let key = |&joint: &usize| {
            Track::new(joint, vec![(0.0, posed.pose[joint].translation)], vec![(0.0, posed.pose[joint].rotation)])
        };
        glb.add_clip(&Clip::new(GRIP_CLIP, posed.finger_joints.iter().map(key).collect()));
        glb.into_bytes()
    }

    fn write(&self, path: &Path, bytes: &[u8]) -> Result<(), Error> {
        if path.canonicalize().is_ok_and(|path| self.path.canonicalize().is_ok_and(|own| own == path)) {
            return Err(Error::new(path, "this is the character's own file", "choose another `--out`"));
        }
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
        folder
            .map_or(Ok(()), std::fs::create_dir_all)
            .and_then(|()| replace_file(path, bytes))
            .map_err(|error| Error::writing(path, error))
    }
}

fn rig_file_of(character: &Path) -> PathBuf {
    character.with_extension(RigFile::EXTENSION)
}

fn rig_error(character: &Path, RigError { cause, mend, .. }: RigError) -> Error {
    let rig_file = rig_file_of(character);
    Error::new(character, cause, mend.replace("a rig file", &format!("a rig file, {}", rig_file.display())))
}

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

impl Placed<'_> {
    fn model(&self, folder: &Path) -> Result<Model, Error> {
        let model = haft_io::read(&in_folder(folder, &self.item.files.model))?.model;
        let is_in_order = model.bones.iter().enumerate().all(|(index, bone)| bone.parent < Some(index));
        if model.bones.len() != self.bone_motions.len() || !is_in_order {
            return Err(Error::new(folder, "its model and its data disagree", "build it again"));
        }
        Ok(model)
    }
    /// The parts of the item's model, bent and put at one of its places.
    fn posed(&self, model: &Model, model_from_item: Affine3A) -> Vec<Part> {
        let mut parts = model.parts.clone();
        for part in &mut parts {
            let influences = std::mem::take(&mut part.influences);
            part.deform(|vertex, _| {
                model_from_item * influences.get(vertex).map_or(Affine3A::IDENTITY, |it| it.blend(&self.bone_motions))
            });
        }
        parts
    }
}
