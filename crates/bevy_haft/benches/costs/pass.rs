//! Whole frames, to the GPU's finish, with a plain camera, with the pass, and with two cameras as Bevy's
//! `first_person_view_model` example sets them up. The three take turns, so that they share any noise.

use std::time::{Duration, Instant};

use bevy::camera::RenderTarget;
use bevy::camera::visibility::RenderLayers;
use bevy::light::NotShadowCaster;
use bevy::prelude::*;
use bevy::render::render_resource::PollType;
use bevy::render::renderer::{RenderAdapterInfo, RenderDevice};
use bevy_haft::{HaftPlugin, Viewmodel, ViewmodelCamera};

use crate::game::{DEMO, Game, Mode};
use crate::median;

const SIZE: UVec2 = UVec2::new(1280, 720);
const FRAMES: usize = 40;

#[derive(Clone, Copy, PartialEq)]
enum SetUp {
    Plain,
    Pass,
    TwoCameras,
}

pub fn measure() {
    for (light, is_sun) in [("a point light, as in that example", false), ("a sun", true)] {
        let mut games = [SetUp::Plain, SetUp::Pass, SetUp::TwoCameras].map(|set_up| scene(set_up, is_sun));
        let frames: Vec<_> = (0..FRAMES).map(|_| games.each_mut().map(frame)).collect();
        let [plain, pass, two] = [0, 1, 2].map(|set_up| median(frames.iter().map(|frame| frame[set_up])));
        println!("{SIZE} pixels on {}, with {light}:", games[0].world().resource::<RenderAdapterInfo>().name);
        println!("  plain {plain:.1} ms, the pass {pass:.1} ms, two cameras {two:.1} ms");
        println!("  the pass takes {:.2} of plain, and {:.2} of two cameras", pass / plain, pass / two);
    }
}

fn frame(game: &mut Game) -> Duration {
    let start = Instant::now();
    game.update();
    game.world().resource::<RenderDevice>().poll(PollType::wait_indefinitely()).unwrap();
    start.elapsed()
}

fn scene(set_up: SetUp, is_sun: bool) -> Game {
    let mut game = Game::with(&DEMO, Mode::Rendering, HaftPlugin::default());
    let material = MeshMaterial3d::<StandardMaterial>(game.add(Color::WHITE));
    let [floor, block, arm] = [Vec3::new(60.0, 0.1, 60.0), Vec3::ONE, Vec3::new(0.1, 0.1, 0.5)]
        .map(|size| (Mesh3d(game.add(Cuboid::from_size(size))), material.clone()));
    game.spawn(floor);
    for index in 0..100 {
        game.spawn((
            block.clone(),
            Transform::from_xyz((index % 10 * 3 - 14) as f32, 0.5, (index / 10 * -3 - 3) as f32),
        ));
    }
    let light = game.spawn(Transform::from_xyz(-2.0, 4.0, -0.75).looking_at(Vec3::ZERO, Vec3::Y));
    match is_sun {
        true => game.entity(light).insert(DirectionalLight { shadow_maps_enabled: true, ..default() }),
        false => game.entity(light).insert(PointLight { shadow_maps_enabled: true, ..default() }),
    };
    let camera = game.camera(SIZE, Transform::from_xyz(0.0, 1.5, 0.0));
    let arm = game.spawn((arm, Transform::from_xyz(0.2, -0.1, -0.25), NotShadowCaster, ChildOf(camera)));
    if set_up == SetUp::Pass {
        game.entity(camera).insert(ViewmodelCamera::default().with_field_of_view(70.0));
        game.entity(arm).insert(Viewmodel);
    } else if set_up == SetUp::TwoCameras {
        let lens = Projection::from(PerspectiveProjection { fov: 70_f32.to_radians(), ..default() });
        let (target, after) = (game.get::<RenderTarget>(camera).clone(), Camera { order: 1, ..default() });
        game.spawn((Camera3d::default(), after, target, lens, RenderLayers::layer(1), ChildOf(camera)));
        game.entity(arm).insert(RenderLayers::layer(1));
        game.entity(light).insert(RenderLayers::from_layers(&[0, 1]));
    }
    (0..5).for_each(|_| _ = frame(&mut game));
    game
}
