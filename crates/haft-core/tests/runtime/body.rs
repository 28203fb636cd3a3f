//! The mannequin, and ways to rig it differently without changing how it looks.

use std::sync::LazyLock;

use glam::{Affine3A, Quat, Vec3};
use haft_core::{Grasp, Grip, Hold, Joint, Local, Rig, RigError, RigFile, Side, Skin};
use haft_io::Character;
use haft_samples::Physique;

fn read(glb: Vec<u8>) -> Character {
    let file = tempfile::Builder::new().suffix(".glb").tempfile().unwrap();
    std::fs::write(&file, glb).unwrap();
    Character::read(file.path()).unwrap()
}

pub static HUMAN: LazyLock<Character> = LazyLock::new(|| read(haft_samples::mannequin(Physique::Human)));
pub static GOBLIN: LazyLock<Character> = LazyLock::new(|| read(haft_samples::mannequin(Physique::Goblin)));
pub static ARMS: LazyLock<Character> = LazyLock::new(|| read(haft_samples::first_person_arms()));

/// The human, at one moment of a clip.
pub fn pose_at(clip: &str, seconds: f32) -> Vec<Local> {
    pose_of(&HUMAN, clip, seconds)
}

pub fn pose_of(character: &Character, clip: &str, seconds: f32) -> Vec<Local> {
    let mut pose = character.node_pose.clone();
    character.clips.iter().find(|it| it.name == clip).unwrap().sample(seconds, &mut pose);
    pose
}

#[derive(Clone)]
pub struct Body {
    pub joints: Vec<Joint>,
    pub skin: Skin,
}

pub fn rod(diameter: f32) -> Hold {
    Hold::fist(Grip::new(diameter, diameter, 0.2))
}

pub fn turn(random: &mut fastrand::Rng) -> Quat {
    Quat::from_scaled_axis(Vec3::from([(); 3].map(|()| 4.0 * random.f32() - 2.0)))
}

impl Body {
    pub fn of(character: &Character) -> Self {
        Self { joints: character.joints.clone(), skin: character.skin.clone() }
    }

    pub fn human() -> Self {
        Self::of(&HUMAN)
    }

    pub fn try_rig(&self, file: &RigFile) -> Result<Rig, RigError> {
        Rig::new(&self.joints, &self.skin, file)
    }

    pub fn rig(&self) -> Rig {
        self.try_rig(&RigFile::default()).unwrap()
    }

    pub fn joint(&self, name: &str) -> usize {
        self.joints.iter().position(|joint| joint.name == name).unwrap()
    }

    pub fn reference(&self) -> Vec<Local> {
        self.joints.iter().map(|joint| joint.reference).collect()
    }

    pub fn world(&self, pose: &[Local]) -> Vec<Affine3A> {
        let lineage = |joint| Joint::lineage(&self.joints, joint);
        (0..pose.len())
            .map(|joint| lineage(joint).fold(Affine3A::IDENTITY, |below, it| pose[it].to_affine() * below))
            .collect()
    }

    /// Changes the joints' frames and parents, and works out their local transforms again.
    pub fn rerigged(mut self, change: impl FnOnce(&mut Vec<Joint>, &mut Vec<Affine3A>)) -> Self {
        let mut world = self.world(&self.reference());
        change(&mut self.joints, &mut world);
        for (joint, &own) in self.joints.iter_mut().zip(&world) {
            joint.reference =
                Local::from_affine(joint.parent.map_or(Affine3A::IDENTITY, |parent| world[parent]).inverse() * own);
        }
        self
    }

    pub fn with_axes(self, mut axes: impl FnMut() -> Affine3A) -> Self {
        self.rerigged(|_, world| world.iter_mut().for_each(|frame| *frame *= axes()))
    }

    /// The whole character, skin and all.
    pub fn moved(mut self, transform: Affine3A) -> Self {
        self.skin.positions.iter_mut().for_each(|position| *position = transform.transform_point3(*position));
        self.rerigged(|_, world| world.iter_mut().for_each(|frame| *frame = transform * *frame))
    }

    /// Bound afresh in another pose.
    pub fn bound_in(mut self, pose: &[Local]) -> Self {
        self.skin.positions = self.skinned(pose);
        self.joints.iter_mut().zip(pose).for_each(|(joint, &local)| joint.reference = local);
        self
    }

    pub fn skinned(&self, pose: &[Local]) -> Vec<Vec3> {
        let rest = self.world(&self.reference());
        let motions: Vec<_> = self.world(pose).iter().zip(&rest).map(|(posed, rest)| *posed * rest.inverse()).collect();
        self.skin
            .positions
            .iter()
            .zip(&self.skin.influences)
            .map(|(&at, it)| it.blend(&motions).transform_point3(at))
            .collect()
    }

    /// Closes a hand, starting from the reference pose.
    pub fn holding(&self, side: Side, hold: &Hold) -> Holding {
        let rig = self.rig();
        let (grasp, mut pose) = (rig.hand(side).unwrap().grasp(hold, rig.item_scale()), self.reference());
        grasp.apply(&mut pose, 1.0);
        let item = grasp.item().model_from_item(rig.model_from_joint(&pose, grasp.item().joint()));
        Holding { skin: self.skinned(&pose), grasp, pose, item }
    }

    /// The vertices that a joint moves most.
    pub fn flesh(&self, name: &str) -> impl Iterator<Item = usize> {
        let joint = self.joint(name);
        (0..self.skin.positions.len()).filter(move |&vertex| self.skin.influences[vertex].strongest() == joint)
    }
}

pub struct Holding {
    pub grasp: Grasp,
    pub pose: Vec<Local>,
    pub item: Affine3A,
    pub skin: Vec<Vec3>,
}

impl Holding {
    /// Metres from some vertices to the surface of a short rod.
    pub fn gap(&self, vertices: impl Iterator<Item = usize>, diameter: f32) -> f32 {
        let in_item = vertices.map(|vertex| self.item.inverse().transform_point3(self.skin[vertex]));
        in_item.filter(|at| at.y.abs() < 0.1).fold(1.0, |least, at| least.min(at.with_y(0.0).length() - diameter / 2.0))
    }

    /// Metres: the furthest that skin or item is from another's, once `transform` has moved that.
    pub fn distance_from(&self, other: &Self, transform: Affine3A) -> f32 {
        let ends = |holding: &Self| [-0.1, 0.1].map(|along| holding.item.transform_point3(Vec3::new(0.0, along, 0.02)));
        let pairs = self.skin.iter().copied().chain(ends(self)).zip(other.skin.iter().copied().chain(ends(other)));
        pairs.fold(0.0, |most, (own, theirs)| most.max(own.distance(transform.transform_point3(theirs))))
    }
}
