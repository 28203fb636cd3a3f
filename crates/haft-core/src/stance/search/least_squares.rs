//! Levenberg and Marquardt's method, for a score of values whose faults are all of about unit size.

/// By how much a value is moved to find each fault's slope. Less would be lost in single precision.
const PROBE: f32 = 2e-3;
const MOST_ROUNDS: usize = 30;
/// A round that lowers the cost by less than this share is the last.
const SETTLED: f32 = 3e-3;
/// The damping that the first step has, and the factor by which a good or a bad step changes it.
const FIRST_DAMPING: f32 = 30.0;
const DAMPING_STEP: f32 = 4.0;
const MOST_TRIES: usize = 7;

/// Lowers the sum of the squares of the faults, moving only the values that are `free`. Returns that sum too.
pub fn minimise<const N: usize>(
    mut values: [f32; N],
    free: &[usize],
    faults_of: impl Fn(&[f32; N], &mut Vec<f32>),
) -> ([f32; N], f32) {
    let measure = |values: &[f32; N]| {
        let mut faults = Vec::with_capacity(64);
        faults_of(values, &mut faults);
        faults
    };
    let (mut faults, mut damping) = (measure(&values), FIRST_DAMPING);
    for _ in (0..MOST_ROUNDS).take_while(|_| !free.is_empty()) {
        let slope = |&index: &usize| -> Vec<f32> {
            let mut probed = values;
            probed[index] += PROBE;
            measure(&probed).iter().zip(&faults).map(|(after, before)| (after - before) / PROBE).collect()
        };
        let (slopes, cost): (Vec<_>, _) = (free.iter().map(slope).collect(), dot(&faults, &faults));
        let better = (0..MOST_TRIES).find_map(|_| {
            let mut tried = values;
            free.iter().zip(step(&slopes, &faults, damping)).for_each(|(&index, step)| tried[index] += step);
            let after = measure(&tried);
            let is_better = dot(&after, &after) < cost;
            damping *= if is_better { DAMPING_STEP.recip() } else { DAMPING_STEP };
            is_better.then_some((tried, after))
        });
        let Some(better) = better else { break };
        (values, faults) = better;
        if dot(&faults, &faults) > (1.0 - SETTLED) * cost {
            break;
        }
    }
    (values, dot(&faults, &faults))
}

fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// Solves the damped normal equations by elimination. They are positive definite, so no row need be swapped.
fn step(slopes: &[Vec<f32>], faults: &[f32], damping: f32) -> Vec<f32> {
    let count = slopes.len();
    let row = |(index, own): (usize, &Vec<f32>)| {
        let mut row: Vec<_> = slopes.iter().map(|other| f64::from(dot(own, other))).collect();
        row[index] += f64::from(damping);
        row.push(-f64::from(dot(own, faults)));
        row
    };
    let mut rows: Vec<_> = slopes.iter().enumerate().map(row).collect();
    for pivot in 0..count {
        let own = std::mem::take(&mut rows[pivot]);
        for other in rows.iter_mut().filter(|row| !row.is_empty()) {
            let factor = other[pivot] / own[pivot];
            other.iter_mut().zip(&own).for_each(|(entry, own)| *entry -= factor * own);
        }
        rows[pivot] = own;
    }
    rows.iter().enumerate().map(|(index, row)| (row[count] / row[index]) as f32).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_follows_a_curved_valley_and_leaves_a_fixed_value_alone() {
        let valley = |&[x, y, z]: &[f32; 3], faults: &mut Vec<f32>| faults.extend([10.0 * (y - x * x), 1.0 - x, z]);
        let ([x, y, z], cost) = minimise([-0.5, 0.5, 0.1], &[0, 1], valley);
        assert!((x - 1.0).abs() < 0.05 && (y - 1.0).abs() < 0.1 && z == 0.1 && cost < 0.011, "{x} {y} {cost}");
    }
}
