//! An artist's mannequin, with a skeleton and clips. It is modelled in millimetres and written in metres.

mod arms;
mod body;
mod clips;
mod hand;
mod head;
mod pose;
mod skeleton;
mod skin;

use glam::Vec3;
use haft_io::{Glb, Material, Model};

use self::skeleton::Skeleton;
use self::skin::Skin;

const METRES_PER_MILLIMETRE: f32 = 0.001;

/// A mannequin's proportions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Physique {
    /// 1.78 m tall.
    Human,
    /// 1.1 m tall, with a big head, long arms, and hands 0.85 the size of the human's.
    Goblin,
}

/// A skinned figure as a GLB: in metres, facing +Z with +Y up, in a T-pose with its palms down.
///
/// Its bones have Mixamo's names, without a prefix. Each finger has four, of which the last marks the tip.
/// It is right-handed and stays on the spot, and its fingers are relaxed in every clip:
///
/// | Clip | Seconds | |
/// |---|---|---|
/// | `idle` | 3, looping | Forearms a little raised and thumbs up |
/// | `walk` | 1, looping | Two steps |
/// | `swing` | 1.1 | A sword cut, from `idle` and back |
/// | `cast` | 1.4 | The right hand holds a staff and the left palm thrusts forward, from `idle` and back |
/// | `cast_right` | 1.4 | The same with the hands exchanged, as for a tome in the left |
/// | `aim` | 1, still | A pistol, held out in the right hand |
/// | `draw` | 1.5 | The right hand leaves the string's rest and is at the cheek from 1 s on |
/// | `loose` | 0.6 | From the end of `draw` |
/// | `swim` | 1.6, looping | Breaststroke, at the height of the standing hips |
pub fn mannequin(physique: Physique) -> Vec<u8> {
    let skeleton = Skeleton::new(physique);
    file("Mannequin", &whole_body(&skeleton), &skeleton, clips::CLIPS)
}

/// The human's arms alone as a GLB, for a first-person view. The eye is at the origin, looking along +Z.
///
/// Its clips are named as the [`mannequin()`]'s are: `idle`, `swing`, `cast`, `cast_right`, `aim`, `draw` and `loose`.
pub fn first_person_arms() -> Vec<u8> {
    let skeleton = Skeleton::of_arms();
    let (mut wood, mut joints) = (Skin::default(), Skin::default());
    body::add_arms(&mut wood, &mut joints, &skeleton);
    hand::add_both(&mut wood, &skeleton);
    file("Arms", &model(wood, joints, &skeleton), &skeleton, arms::CLIPS)
}

fn file(name: &str, model: &Model, skeleton: &Skeleton, motions: &[(&str, f32, clips::Motion)]) -> Vec<u8> {
    let mut glb = Glb::new(name, model);
    clips::keyed(skeleton, motions).for_each(|clip| glb.add_clip(&clip));
    glb.into_bytes()
}

fn whole_body(skeleton: &Skeleton) -> Model {
    let (mut wood, mut joints) = (Skin::default(), Skin::default());
    body::add_segments(&mut wood, skeleton);
    body::add_joints(&mut joints, skeleton);
    body::add_arms(&mut wood, &mut joints, skeleton);
    head::add(&mut wood, skeleton);
    hand::add_both(&mut wood, skeleton);
    model(wood, joints, skeleton)
}

fn model(wood: Skin, joints: Skin, skeleton: &Skeleton) -> Model {
    let [light, dark] = match skeleton.physique {
        Physique::Human => [Vec3::new(0.62, 0.43, 0.26), Vec3::new(0.13, 0.06, 0.03)],
        Physique::Goblin => [Vec3::new(0.23, 0.33, 0.12), Vec3::new(0.06, 0.07, 0.03)],
    };
    let materials = [("wood", light), ("joints", dark)].map(|(name, colour)| {
        let mut material = Material::plain(colour, 0.55, 0.0);
        (material.name, material.double_sided) = (name.into(), false);
        material
    });
    let mut model = Model::new(vec![wood.into_part(0), joints.into_part(1)], materials.into());
    model.bones = skeleton.bones();
    model
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;

    #[test]
    fn a_mannequin_reads_back_standing_on_the_ground_at_its_height() {
        for (physique, height) in [(Physique::Human, 1.78), (Physique::Goblin, 1.1)] {
            let model = haft_io::read_bytes(&mannequin(physique), Path::new("mannequin.glb")).unwrap().model;
            let heights = || model.parts.iter().flat_map(|part| &part.positions).map(|position| position.y);
            let (soles, crown) = (heights().fold(f32::MAX, f32::min), heights().fold(f32::MIN, f32::max));
            assert!(soles.abs() < 0.003 && (crown - height).abs() < 0.01, "{physique:?}: {soles} to {crown}");
            assert!((15_000..30_000).contains(&model.triangle_count()), "{}", model.triangle_count());
        }
    }

    #[test]
    fn weights_sum_to_one_and_parents_come_first() {
        let model = whole_body(&Skeleton::new(Physique::Goblin));
        for part in &model.parts {
            assert_eq!(part.influences.len(), part.positions.len());
            assert!(part.influences.iter().all(|influence| (influence.weights.iter().sum::<f32>() - 1.0).abs() < 1e-6));
        }
        assert_eq!(model.bones.len(), 62);
        assert!(model.bones.iter().enumerate().skip(1).all(|(index, bone)| bone.parent.unwrap() < index));
    }
}
