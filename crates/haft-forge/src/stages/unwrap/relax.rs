//! Evens out a flattened chart, by Liu and others' "A Local/Global Approach to Mesh Parameterization": turn each face's
//! true shape to fit where it lies, then move the points to suit all those shapes at once.

use glam::{Vec2, Vec3};

use crate::geometry::mesh::at_corners;

const ROUNDS: usize = 3;
const SOLVER_STEPS: usize = 24;
/// The most that an edge can count. A sliver's cotangents are otherwise large enough to stall the solver.
const STIFFEST: f32 = 100.0;

/// One side of a face.
struct Spring {
    ends: [usize; 2],
    /// From the first end to the second, in the face's own plane.
    rest: Vec2,
    /// The cotangent of the opposite angle.
    stiffness: f32,
}

impl Spring {
    fn span(&self, points: &[Vec2]) -> Vec2 {
        points[self.ends[1]] - points[self.ends[0]]
    }

    fn pull(&self, by: Vec2, forces: &mut [Vec2]) {
        forces[self.ends[1]] += by * self.stiffness;
        forces[self.ends[0]] -= by * self.stiffness;
    }
}

/// `positions` are on the shape, and `start` is a first flattening of them.
pub fn relaxed(faces: &[[u32; 3]], positions: &[Vec3], start: &[Vec2]) -> Vec<Vec2> {
    let faces: Vec<_> = faces.iter().map(|&face| springs(face, positions)).collect();
    let mut points = start.to_vec();
    for _ in 0..ROUNDS {
        let mut forces = vec![Vec2::ZERO; points.len()];
        for springs in &faces {
            let fit =
                |spring: &Spring| spring.span(&points).rotate(spring.rest * Vec2::new(1.0, -1.0)) * spring.stiffness;
            let turn = springs.iter().map(fit).sum::<Vec2>().normalize_or(Vec2::X);
            springs.iter().for_each(|spring| spring.pull(turn.rotate(spring.rest) - spring.span(&points), &mut forces));
        }
        yield_to(faces.as_flattened(), forces, &mut points);
    }
    points
}

fn springs(face: [u32; 3], positions: &[Vec3]) -> [Spring; 3] {
    let [a, b, c] = at_corners(positions, face);
    let along = (b - a).normalize_or_zero();
    let flat =
        [Vec2::ZERO, Vec2::new(a.distance(b), 0.0), Vec2::new((c - a).dot(along), (c - a).cross(along).length())];
    let twice_area = (flat[1].x * flat[2].y).max(f32::MIN_POSITIVE);
    let cotangents = [0, 1, 2].map(|side| {
        let apex = flat[(side + 2) % 3];
        (flat[side] - apex).dot(flat[(side + 1) % 3] - apex) / twice_area
    });
    // Scaling all three alike keeps the face's energy positive.
    let softening = (STIFFEST / cotangents.iter().fold(0.0_f32, |most, it| most.max(it.abs()))).min(1.0);
    [0, 1, 2].map(|side| Spring {
        ends: [face[side] as usize, face[(side + 1) % 3] as usize],
        rest: flat[(side + 1) % 3] - flat[side],
        stiffness: cotangents[side] * softening,
    })
}

/// Moves the points until the forces on them balance, by preconditioned conjugate gradients.
fn yield_to(springs: &[Spring], mut forces: Vec<Vec2>, points: &mut [Vec2]) {
    let mut stiffness = vec![f32::EPSILON; points.len()];
    springs.iter().for_each(|spring| spring.ends.iter().for_each(|&end| stiffness[end] += spring.stiffness));
    let strain = |forces: &[Vec2]| {
        forces.iter().zip(&stiffness).map(|(force, stiff)| force.length_squared() / stiff).sum::<f32>()
    };
    let mut heading: Vec<_> = forces.iter().zip(&stiffness).map(|(force, stiff)| force / stiff).collect();
    let mut left = strain(&forces);
    let enough = 1e-4 * left;
    let mut response = vec![Vec2::ZERO; points.len()];
    for _ in 0..SOLVER_STEPS {
        response.fill(Vec2::ZERO);
        springs.iter().for_each(|spring| spring.pull(spring.span(&heading), &mut response));
        let step = left / heading.iter().zip(&response).map(|(a, b)| a.dot(*b)).sum::<f32>();
        if left <= enough || !step.is_finite() {
            return;
        }
        points.iter_mut().zip(&heading).for_each(|(point, heading)| *point += heading * step);
        forces.iter_mut().zip(&response).for_each(|(force, response)| *force -= response * step);
        let before = std::mem::replace(&mut left, strain(&forces));
        for ((heading, force), stiff) in heading.iter_mut().zip(&forces).zip(&stiffness) {
            *heading = force / stiff + *heading * (left / before);
        }
    }
}
