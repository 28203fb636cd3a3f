//! Divides a shape into charts: joined triangles that all face roughly one way, and so project without folding.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::Vec3;

use crate::geometry::mesh::{Mesh, NONE};
use crate::geometry::numbers::best_by;
use crate::geometry::topology::{Groups, Twins};

/// The cosine of the most that a triangle may turn from its chart's axis as the chart grows: 62 degrees, which takes
/// a third of a shaft.
const GROWING_CONE: f32 = 0.47;
/// The same for scraps and teeth, which are worth some distortion to be rid of: 80 degrees.
const WIDEST_CONE: f32 = 0.17;
/// A chart is a scrap to a neighbour that has this many times its area.
const SCRAP_RATIO: f32 = 3.0;

pub struct Chart {
    pub triangles: Vec<u32>,
    /// A unit vector that every triangle faces towards.
    pub axis: Vec3,
}

pub fn divide(mesh: &Mesh, twins: &Twins) -> Vec<Chart> {
    let mut division = Division::new(mesh, twins);
    division.grow_one_by_one(true);
    division.grow_all_at_once();
    division.grow_one_by_one(false);
    for _ in 0..2 {
        division.absorb_scraps();
        division.straighten_borders();
    }
    let members = division.members();
    let charts = members.iter().zip(&division.axes).filter(|(triangles, _)| !triangles.is_empty());
    charts.map(|(triangles, &axis)| Chart { triangles: triangles.to_vec(), axis }).collect()
}

/// A triangle that a chart could take. The one that turns least from the chart's axis comes first.
type Offer = (Reverse<u32>, u32, u32);

struct Division<'a> {
    mesh: &'a Mesh,
    twins: &'a Twins,
    normals: Vec<Vec3>,
    areas: Vec<f32>,
    /// For each triangle.
    chart_of: Vec<u32>,
    /// For each chart.
    axes: Vec<Vec3>,
}

impl<'a> Division<'a> {
    fn new(mesh: &'a Mesh, twins: &'a Twins) -> Self {
        let triangles = 0..mesh.triangles.len();
        Self {
            mesh,
            twins,
            normals: triangles.clone().map(|triangle| mesh.normal(triangle)).collect(),
            areas: triangles.clone().map(|triangle| mesh.area_vector(triangle).length()).collect(),
            chart_of: vec![NONE; triangles.len()],
            axes: Vec::new(),
        }
    }

    fn members(&self) -> Groups {
        Groups::new(self.chart_of.len(), self.axes.len(), |triangle| self.chart_of[triangle])
    }

    fn agreement(&self, triangle: usize, chart: u32) -> f32 {
        self.normals[triangle].dot(self.axes[chart as usize])
    }

    /// Gives a triangle to a chart, and offers the chart its free neighbours.
    fn take(&mut self, triangle: usize, chart: u32, offers: &mut BinaryHeap<Offer>) {
        self.chart_of[triangle] = chart;
        for (_, neighbour) in self.twins.neighbours(triangle).filter(|&(_, other)| self.chart_of[other] == NONE) {
            let turn = (1.0 - self.agreement(neighbour, chart)).max(0.0);
            offers.push((Reverse(turn.to_bits()), neighbour as u32, chart));
        }
    }

    fn next_accepted(&self, offers: &mut BinaryHeap<Offer>) -> Option<(usize, u32)> {
        let mut offered = std::iter::from_fn(|| offers.pop()).map(|(_, triangle, chart)| (triangle as usize, chart));
        offered.find(|&(triangle, chart)| {
            self.chart_of[triangle] == NONE && self.agreement(triangle, chart) > GROWING_CONE
        })
    }

    /// Starts a chart at the largest free triangle and grows it as far as it goes, until none is free.
    fn grow_one_by_one(&mut self, axis_follows: bool) {
        let mut seeds: Vec<_> = (0..self.areas.len()).filter(|&triangle| self.chart_of[triangle] == NONE).collect();
        seeds.sort_by(|&a, &b| self.areas[b].total_cmp(&self.areas[a]));
        let mut offers = BinaryHeap::new();
        for seed in seeds {
            if self.chart_of[seed] != NONE {
                continue;
            }
            let mut next = Some((seed, self.axes.len() as u32));
            self.axes.push(self.normals[seed]);
            let mut sum = Vec3::ZERO;
            while let Some((triangle, chart)) = next {
                sum += self.normals[triangle] * self.areas[triangle];
                if axis_follows {
                    self.axes[chart as usize] = sum.normalize_or(self.normals[seed]);
                }
                self.take(triangle, chart, &mut offers);
                next = self.next_accepted(&mut offers);
            }
        }
    }

    /// Grows the charts again with their axes fixed, competing, so that they meet along ridges.
    fn grow_all_at_once(&mut self) {
        let members = self.members();
        self.chart_of.fill(NONE);
        let mut offers = BinaryHeap::new();
        for (chart, triangles) in (0..).zip(members.iter()) {
            if let Some(&heart) = best_by(triangles, |&&triangle| self.agreement(triangle as usize, chart)) {
                self.take(heart as usize, chart, &mut offers);
            }
        }
        while let Some((triangle, chart)) = self.next_accepted(&mut offers) {
            self.take(triangle, chart, &mut offers);
        }
    }

    /// The charts beside these triangles, other than their own, each with the length of border that it shares.
    fn neighbouring_charts(&self, triangles: &[u32]) -> Vec<(u32, f32)> {
        let mut shared: Vec<(u32, f32)> = Vec::new();
        for &triangle in triangles {
            for (edge, neighbour) in self.twins.neighbours(triangle as usize) {
                let (chart, length) = (self.chart_of[neighbour], self.mesh.edge_length(edge));
                match shared.iter_mut().find(|entry| entry.0 == chart) {
                    Some(entry) => entry.1 += length,
                    None if chart != self.chart_of[triangle as usize] => shared.push((chart, length)),
                    None => {}
                }
            }
        }
        shared
    }

    /// Joins each chart, smallest first, to the neighbour that it borders most of those that can take it whole.
    fn absorb_scraps(&mut self) {
        let mut members: Vec<_> = self.members().iter().map(<[_]>::to_vec).collect();
        let area = |triangles: &Vec<u32>| triangles.iter().map(|&triangle| self.areas[triangle as usize]).sum::<f32>();
        let mut areas: Vec<_> = members.iter().map(area).collect();
        let mut order: Vec<_> = (0..members.len()).collect();
        order.sort_by(|&a, &b| areas[a].total_cmp(&areas[b]));
        for chart in order {
            let can_take = |&(host, _): &(u32, f32)| {
                let cone = if areas[host as usize] > SCRAP_RATIO * areas[chart] { WIDEST_CONE } else { GROWING_CONE };
                members[chart].iter().all(|&triangle| self.agreement(triangle as usize, host) > cone)
            };
            let hosts = self.neighbouring_charts(&members[chart]).into_iter().filter(can_take);
            if let Some((host, _)) = best_by(hosts, |&(_, length)| length) {
                let moved = std::mem::take(&mut members[chart]);
                moved.iter().for_each(|&triangle| self.chart_of[triangle as usize] = host);
                members[host as usize].extend(moved);
                areas[host as usize] += areas[chart];
            }
        }
    }

    /// Moves each triangle to the chart that it borders most, which shortens the seams.
    fn straighten_borders(&mut self) {
        for triangle in 0..self.chart_of.len() {
            let border_with = |chart| {
                let shared = self.twins.neighbours(triangle).filter(|&(_, other)| self.chart_of[other] == chart);
                shared.map(|(edge, _)| self.mesh.edge_length(edge)).sum::<f32>()
            };
            let others = self.twins.neighbours(triangle).map(|(_, neighbour)| self.chart_of[neighbour]);
            let willing = others.filter(|&chart| self.agreement(triangle, chart) > WIDEST_CONE);
            let own = self.chart_of[triangle];
            self.chart_of[triangle] =
                best_by(std::iter::once(own).chain(willing), |&chart| border_with(chart)).unwrap_or(own);
        }
    }
}
