//! The viewmodel pass, by its pixels. The gun is a red box, and nothing else is red.

use bevy::anti_alias::taa::TemporalAntiAliasing;
use bevy::camera::visibility::RenderLayers;
use bevy::camera::{Exposure, Hdr, RenderTarget, Viewport};
use bevy::core_pipeline::prepass::{DeferredPrepass, DepthPrepass, MotionVectorPrepass};
use bevy::ecs::system::RunSystemOnce;
use bevy::light::{FogVolume, VolumetricFog, VolumetricLight};
use bevy::pbr::ScreenSpaceAmbientOcclusion;
use bevy::post_process::bloom::Bloom;
use bevy::post_process::dof::DepthOfField;
use bevy::post_process::motion_blur::MotionBlur;
use bevy::prelude::*;
use bevy::render::camera::{MipBias, TemporalJitter};
use bevy_haft::{HaftPlugin, ShadowOnlyFor, Viewmodel, ViewmodelCamera, Viewmodels};

use crate::game::{DEMO, Game, Mode, Picture};
use crate::holding::drawn;

const SIZE: UVec2 = UVec2::new(192, 108);
const RED: Color = Color::srgb(0.9, 0.05, 0.05);
const GREEN: Color = Color::srgb(0.1, 0.6, 0.1);
const GUN: Transform = Transform::from_xyz(0.15, -0.14, -0.5);

type Taa = (TemporalAntiAliasing, TemporalJitter, MipBias, DepthPrepass, MotionVectorPrepass);

#[derive(Deref, DerefMut)]
struct Range {
    #[deref]
    game: Game,
    camera: Entity,
    gun: Entity,
}

fn is_red(pixel: IVec3) -> bool {
    pixel.x > 30 && 2 * pixel.x > 3 * pixel.y.max(pixel.z)
}

impl Picture {
    fn outline(&self) -> Vec<bool> {
        self.pixels().map(is_red).collect()
    }

    fn reds(&self) -> usize {
        self.pixels().filter(|&pixel| is_red(pixel)).count()
    }

    fn mean_red(&self) -> i32 {
        self.pixels().filter(|&pixel| is_red(pixel)).map(|pixel| pixel.x).sum::<i32>() / self.reds() as i32
    }

    /// Pixels that are part gun and part world.
    fn fringe(&self, gun: &Self) -> usize {
        let inside = gun.outline();
        let is_mixed = |&(pixel, is_gun): &(IVec3, bool)| if is_gun { pixel.y > 110 } else { pixel.x > pixel.y + 15 };
        self.pixels().zip(inside).filter(is_mixed).count()
    }
}

impl Range {
    /// A green floor, and a camera 1.5 m above it with the gun. There is no sun yet.
    fn new() -> Self {
        let mut game = Game::with(&DEMO, Mode::Rendering, HaftPlugin::with_catalogue("items/catalogue.json"));
        game.insert_resource(ClearColor(Color::srgb(0.2, 0.5, 0.7)));
        let camera = game.camera(SIZE, (ViewmodelCamera::default(), Msaa::Off, Transform::from_xyz(0.0, 1.5, 0.0)));
        let mut range = Self { game, camera, gun: camera };
        range.block(Vec3::new(60.0, 0.1, 60.0), GREEN, Transform::from_xyz(0.0, -0.05, 0.0));
        range.gun = range.block(Vec3::new(0.12, 0.1, 0.4), RED, (GUN, Viewmodel, ChildOf(camera)));
        range
    }

    fn sunlit() -> Self {
        let mut range = Self::new();
        range.sun();
        range
    }

    fn sun(&mut self) -> Entity {
        let sun = DirectionalLight { illuminance: 4000.0, shadow_maps_enabled: true, ..default() };
        self.spawn((sun, Transform::from_xyz(0.6, 1.0, 0.8).looking_at(Vec3::ZERO, Vec3::Y)))
    }

    fn block(&mut self, size: Vec3, colour: Color, rest: impl Bundle) -> Entity {
        let material = StandardMaterial { perceptual_roughness: 1.0, reflectance: 0.0, ..colour.into() };
        let looks = (Mesh3d(self.add(Cuboid::from_size(size))), MeshMaterial3d::<StandardMaterial>(self.add(material)));
        self.spawn((looks, rest))
    }

    fn set(&mut self, settings: impl Bundle) -> &mut Self {
        let camera = self.camera;
        self.entity(camera).insert(settings);
        self
    }

    fn unset<B: Bundle>(&mut self) -> &mut Self {
        let camera = self.camera;
        self.entity(camera).remove::<B>();
        self
    }

    fn zoom(&mut self, degrees: f32) -> &mut Self {
        self.set(Projection::from(PerspectiveProjection { fov: degrees.to_radians(), near: 0.05, ..default() }))
    }

    fn look(&mut self) -> Picture {
        self.game.picture(self.camera)
    }

    fn viewmodels<T: Send + 'static>(&mut self, question: impl Fn(&Viewmodels) -> T + Send + Sync + 'static) -> T {
        self.world_mut().run_system_once(move |viewmodels: Viewmodels| question(&viewmodels)).unwrap()
    }
}

#[test]
fn a_wall_hides_none_of_the_gun_and_the_field_of_view_changes_none_of_it() {
    let mut range = Range::sunlit();
    let narrow = range.zoom(50.0).look();
    assert!(narrow.reds() > 1000);
    let wide = range.zoom(110.0).look();
    assert_eq!(narrow.outline(), wide.outline());
    assert!(narrow.pixels().zip(wide.pixels()).all(|(narrow, wide)| !is_red(narrow) || narrow == wide));
    assert!(range.set(ViewmodelCamera::default().with_field_of_view(90.0)).look().reds() < narrow.reds() / 2);

    range.block(Vec3::new(4.0, 4.0, 0.02), GREEN, Transform::from_xyz(0.0, 1.5, -0.11));
    assert_eq!(range.set(ViewmodelCamera::default()).look().outline(), narrow.outline());
    assert_eq!(range.set(ViewmodelCamera::default().on_layer(Some(200))).look().outline(), narrow.outline());
    assert_eq!(range.set(ViewmodelCamera::default().on_layer(None)).look().reds(), 0);
}

#[test]
fn a_roof_darkens_the_gun_under_lights_that_came_later() {
    let lamps: [fn(&mut Range) -> Entity; 2] = [Range::sun, |range| {
        let lamp = PointLight { intensity: 2e6, shadow_maps_enabled: true, ..default() };
        range.spawn((lamp, Transform::from_xyz(-1.0, 5.0, 1.0)))
    }];
    let mut range = Range::new();
    let unlit = range.look().mean_red();
    for lamp in lamps {
        let lamp = lamp(&mut range);
        let lit = range.look().mean_red();
        let roof = range.block(Vec3::new(8.0, 0.1, 8.0), GREEN, Transform::from_xyz(0.0, 3.0, 0.0));
        let shaded = range.look().mean_red();
        assert!(lit > unlit + 50 && (shaded - unlit).abs() < 5, "{unlit} unlit, {lit} lit, {shaded} shaded");
        [lamp, roof].into_iter().for_each(|it| range.entity(it).despawn());
    }
}

#[test]
fn a_gun_deep_in_a_sunlit_wall_stays_sunlit() {
    let mut range = Range::sunlit();
    let in_the_open = range.look().mean_red();
    range.block(Vec3::new(4.0, 4.0, 0.1), GREEN, Transform::from_xyz(0.0, 1.5, -0.25));
    assert!((range.look().mean_red() - in_the_open).abs() < 3);
    assert!(range.set(ViewmodelCamera::default().casting_shadows(true)).look().mean_red() < in_the_open - 40);
}

#[test]
fn the_gun_casts_a_shadow_only_when_asked() {
    let mut range = Range::sunlit();
    range.set(Transform::from_xyz(0.0, 0.8, 0.0).looking_at(Vec3::new(0.0, 0.0, -1.0), Vec3::Y));
    let dark_floor = |picture: Picture| picture.pixels().filter(|&pixel| !is_red(pixel) && pixel.y < 70).count();
    assert_eq!(dark_floor(range.look()), 0);
    assert!(dark_floor(range.set(ViewmodelCamera::default().casting_shadows(true)).look()) > 50);
    assert_eq!(dark_floor(range.set(ViewmodelCamera::default()).look()), 0);
}

#[test]
fn an_item_shadows_a_wall_once_asked_if_the_suns_map_is_fine_enough() {
    let mut range = Range::new();
    let (camera, gun) = (range.camera, range.gun);
    range.entity(gun).despawn();
    range.block(Vec3::new(6.0, 6.0, 0.1), GREEN, Transform::from_xyz(0.0, 1.5, -2.0));
    let place = Transform::from_xyz(0.2, -0.15, -0.5).with_rotation(Quat::from_rotation_y(1.5));
    let pistol = range.spawn((bevy_haft::ItemModel("pistol".into()), place, Viewmodel, ChildOf(camera)));
    range.until(|game| !game.meshes(pistol).is_empty());
    let sun = range.sun();
    range.entity(sun).insert(Transform::from_xyz(0.4, 0.1, 1.0).looking_at(Vec3::ZERO, Vec3::Y));
    // One cascade over Bevy's usual 150 m has texels wider than a pistol.
    let shadows = [150.0, 4.0].map(|maximum_distance| {
        let cascades = bevy::light::CascadeShadowConfigBuilder { num_cascades: 1, maximum_distance, ..default() };
        range.entity(sun).insert(cascades.build());
        let [off, on] = [false, true].map(|casts| range.set(ViewmodelCamera::default().casting_shadows(casts)).look());
        off.pixels().zip(on.pixels()).filter(|(off, on)| off.y > 2 * off.x && on.y < off.y - 40).count()
    });
    assert!(shadows[0] == 0 && shadows[1] > 10, "{shadows:?}");
}

#[test]
fn see_through_parts_blend_far_to_near_over_the_worlds() {
    let mut range = Range::new();
    let camera = range.camera;
    // The world's pane is truly the nearest, and the viewmodel's nearer one is spawned first.
    for (colour, depth, is_viewmodel) in
        [(LinearRgba::BLUE, 0.3, true), (LinearRgba::RED, 0.6, true), (LinearRgba::GREEN, 0.2, false)]
    {
        let glass = StandardMaterial { unlit: true, ..Color::from(colour.with_alpha(0.5)).into() };
        let looks = (Mesh3d(range.add(Rectangle::new(0.1, 0.1))), MeshMaterial3d::<StandardMaterial>(range.add(glass)));
        let pane = range.spawn((looks, Transform::from_xyz(0.0, 0.0, -depth), ChildOf(camera)));
        if is_viewmodel {
            range.entity(pane).insert(Viewmodel);
        }
    }
    range.insert_resource(ClearColor(Color::BLACK));
    let pixel = range.set(bevy::core_pipeline::tonemapping::Tonemapping::None).look().at(SIZE.x / 2, SIZE.y / 2 - 3);
    let wanted = Srgba::from(LinearRgba::rgb(0.25, 0.125, 0.5)).to_vec3() * 255.0;
    assert!(pixel.as_vec3().abs_diff_eq(wanted, 3.0), "{pixel} is not {wanted}");
}

#[test]
fn fog_and_exposure_carry_over_and_leave_again() {
    let mut range = Range::sunlit();
    let clear = range.look();
    let fog = DistanceFog {
        color: Color::srgb(0.0, 0.0, 1.0),
        falloff: FogFalloff::Linear { start: 0.0, end: 0.3 },
        ..default()
    };
    assert_eq!(range.set(fog).look().reds(), 0);
    assert_eq!(range.unset::<DistanceFog>().look().differences(&clear, 0), 0);
    assert!(range.set(Exposure { ev100: 12.0 }).look().mean_red() < clear.mean_red() - 30);
}

#[test]
fn an_empty_viewmodel_equals_a_plain_camera_and_so_does_an_orthographic_one() {
    let mut range = Range::new();
    let (sun, gun) = (range.sun(), range.gun);
    range.entity(sun).insert(VolumetricLight);
    range.spawn((FogVolume::default(), Transform::from_scale(Vec3::splat(12.0))));
    range.block(Vec3::ONE, Color::WHITE, Transform::from_xyz(0.0, 0.5, -4.0));
    range.entity(gun).insert(Visibility::Hidden);
    let changes: [fn(&mut Range) -> &mut Range; 6] = [
        |range| range,
        |range| range.set((Hdr, Bloom::NATURAL, DepthPrepass)),
        |range| range.set(Msaa::Sample4),
        |range| range.set(VolumetricFog::default()),
        |range| range.unset::<VolumetricFog>().set((Msaa::Off, DepthOfField { focal_distance: 1.0, ..default() })),
        |range| {
            let gun = range.gun;
            range.entity(gun).insert(Visibility::Inherited);
            range
                .unset::<DepthOfField>()
                .set(Projection::from(OrthographicProjection { scale: 0.03, ..OrthographicProjection::default_3d() }))
        },
    ];
    for (number, change) in changes.into_iter().enumerate() {
        let with_pass = change(&mut range).set(ViewmodelCamera::default()).look();
        range.entity(gun).insert(Visibility::Hidden);
        let plain = range.unset::<ViewmodelCamera>().look();
        assert_eq!(with_pass.differences(&plain, 0), 0, "after change {number}");
        assert!(plain.pixels().any(|pixel| pixel != plain.at(0, 0)));
    }
    assert!(range.world().get::<RenderLayers>(sun).is_none() && range.world().get::<RenderLayers>(gun).is_none());
}

#[test]
fn world_and_gun_both_show_under_each_mix_of_hdr_msaa_and_taa() {
    let smoothings: [fn(&mut Range) -> &mut Range; 5] = [
        |range| range,
        |range| range.set(Msaa::Sample4),
        |range| range.set((Msaa::Off, TemporalAntiAliasing::default())),
        |range| range.set(ScreenSpaceAmbientOcclusion::default()),
        |range| range.set(DeferredPrepass),
    ];
    for is_hdr in [false, true] {
        let mut range = Range::sunlit();
        let plain = range.look();
        if is_hdr {
            range.set((Hdr, Bloom::NATURAL));
        }
        for (number, smoothing) in smoothings.into_iter().enumerate() {
            let picture = smoothing(&mut range).look();
            let (sky, floor) = (picture.at(10, 10), picture.at(10, SIZE.y - 10));
            assert!(picture.reds().abs_diff(plain.reds()) < plain.reds() / 10, "HDR {is_hdr}, mix {number}");
            assert!(sky.z > 100 && floor.y > 80 && floor.y > floor.z + 30, "HDR {is_hdr}, mix {number}: {sky} {floor}");
        }
    }
}

#[test]
fn zooming_turning_and_focusing_smear_the_world_but_not_the_gun() {
    let mut range = Range::sunlit();
    for post in -30..30 {
        let at = Quat::from_rotation_y(0.1 * post as f32) * Vec3::NEG_Z * 6.0;
        range.block(
            Vec3::new(0.25, 8.0, 0.25),
            Color::WHITE,
            (Transform::from_translation(at), bevy::light::NotShadowCaster),
        );
    }
    let still = range.set(Hdr).look();
    // Inside the gun's outline, any green has come from the world.
    let stained = |picture: &Picture| {
        picture.pixels().zip(still.pixels()).filter(|&(now, was)| is_red(was) && !is_red(now)).count()
    };

    range.set(TemporalAntiAliasing::default()).zoom(90.0).tick(10);
    for frame in 0..12 {
        range.zoom(90.0 - 50.0 * frame as f32 / 12.0).update();
    }
    let camera = range.camera;
    let zoomed = range.zoom(40.0).next_frame(camera);
    assert!(
        stained(&zoomed) < still.reds() / 20 && zoomed.fringe(&still) < still.reds() / 10,
        "{}",
        zoomed.fringe(&still)
    );

    range.unset::<Taa>().zoom(45.0);
    for samples in [Msaa::Off, Msaa::Sample4] {
        let sharp = range.set(samples).look();
        let lens = DepthOfField { focal_distance: 30.0, aperture_f_stops: 0.003, ..default() };
        let focused = range.set(lens).look();
        assert!(focused.differences(&sharp, 20) > 2000, "the world is blurred");
        assert!(stained(&focused) <= stained(&sharp) + still.reds() / 20, "{} {samples:?}", stained(&focused));
        range.unset::<DepthOfField>();
    }

    range.set((Msaa::Off, MotionBlur { shutter_angle: 1.0, samples: 4 })).tick(3);
    let turn = |range: &mut Range| range.edit::<Transform>(camera).rotate_y(0.1);
    turn(&mut range);
    let turning = range.next_frame(camera);
    assert!(turning.differences(&range.look(), 20) > 2000, "the world is blurred");
    assert_eq!(turning.outline(), still.outline());
}

#[test]
fn a_model_that_loads_late_is_all_viewmodel_and_is_ordinary_again_when_dropped() {
    let mut range = Range::sunlit();
    let (camera, gun) = (range.camera, range.gun);
    range.block(Vec3::new(4.0, 4.0, 0.02), GREEN, Transform::from_xyz(0.0, 1.5, -0.11));
    let before = range.zoom(60.0).look();
    let pistol = (range.scene("items/pistol/pistol.glb"), Transform::from_xyz(-0.3, 0.05, 0.0), ChildOf(gun));
    let pistol = range.spawn(pistol);
    range.until(|game| !game.meshes(pistol).is_empty());
    let loaded = range.look();
    assert!(loaded.differences(&before, 10) > 100);
    let part = range.meshes(pistol)[0];
    let sight = range.block(Vec3::splat(0.05), RED, (Transform::from_xyz(0.0, 0.15, 0.0), ChildOf(part)));
    assert!(range.look().reds() > loaded.reds() + 50);
    assert!(range.viewmodels(move |it| [gun, part, sight].iter().all(|&mesh| it.is_in_pass(camera, mesh))));

    range.entity(pistol).remove::<ChildOf>();
    assert_eq!(range.look().differences(&before, 0), 0);
    assert!(
        !range.viewmodels(move |it| it.is_in_pass(camera, part)) && range.world().get::<RenderLayers>(part).is_none()
    );
}

#[test]
fn a_tracer_from_the_apparent_muzzle_is_under_a_pixel_off() {
    let mut range = Range::new();
    let (camera, gun, muzzle) = (range.camera, range.gun, Vec3::new(0.2, -0.15, -0.6));
    range.entity(gun).despawn();
    range.zoom(90.0).set(Transform::from_xyz(3.0, 1.5, 1.0).looking_at(Vec3::Y, Vec3::Y));
    let middle = |picture: Picture| {
        let reds = picture.outline().into_iter().zip(0..).filter(|(is_red, _)| *is_red);
        reds.map(|(_, index)| UVec2::new(index % SIZE.x, index / SIZE.x).as_vec2()).sum::<Vec2>()
            / picture.reds() as f32
    };
    let charm = range.block(Vec3::splat(0.02), RED, (Transform::from_translation(muzzle), Viewmodel, ChildOf(camera)));
    let seen = middle(range.look());

    let [eye, true_place] = [camera, charm].map(|it| *range.get::<GlobalTransform>(it));
    let apparent = range.viewmodels(move |it| it.apparent_point(camera, true_place.translation()));
    let in_view = eye.affine().inverse().transform_point3(apparent.0);
    assert!(in_view.abs_diff_eq(muzzle * Vec3::new(1.732, 1.732, 1.0), 1e-3));
    assert!(range.viewmodels(move |it| it.true_point(camera, apparent)).abs_diff_eq(true_place.translation(), 1e-4));
    range.entity(charm).despawn();
    range.block(Vec3::splat(0.03), RED, Transform::from_translation(apparent.0));
    assert!(middle(range.look()).distance(seen) < 1.0);
}

#[test]
fn a_players_body_and_gear_are_only_a_shadow_to_their_owner() {
    let mut range = Range::sunlit();
    let (owner, gun) = (range.camera, range.gun);
    range.entity(gun).despawn();
    let view = Transform::from_xyz(0.0, 2.0, 2.5).looking_at(Vec3::Y * 0.6, Vec3::Y);
    let (empty, other) = (range.set(view).look(), range.game.camera(SIZE, (Msaa::Off, view)));
    let body = range.character("human.glb", drawn("staff"));
    let whole = range.look();
    range.entity(body).insert(ShadowOnlyFor(owner));
    let shadow = range.look();
    assert!(shadow.differences(&empty, 20) > 100 && shadow.differences(&whole, 20) > 300);
    assert!(shadow.pixels().zip(empty.pixels()).all(|(now, was)| now.cmple(was).all()), "nothing but shade is added");
    assert_eq!(range.picture(other).differences(&whole, 0), 0);
}

#[test]
fn each_half_of_a_split_screen_has_its_own_gun_and_the_game_sees_only_its_own_cameras() {
    let mut range = Range::sunlit();
    let half = |index: u32| Camera {
        order: index as isize,
        viewport: Some(Viewport {
            physical_position: UVec2::X * index * SIZE.x / 2,
            physical_size: SIZE / UVec2::new(2, 1),
            ..default()
        }),
        ..default()
    };
    let (first, gun) = (range.camera, range.gun);
    // Both players stand in one spot, so each gun is truly in both views.
    let target = range.get::<RenderTarget>(first).clone();
    let second = range.spawn((
        Camera3d::default(),
        half(1),
        target,
        Msaa::Off,
        ViewmodelCamera::default(),
        Transform::from_xyz(0.0, 1.5, 0.0),
    ));
    range.block(Vec3::splat(0.1), RED, (Transform::from_xyz(0.0, 0.15, -0.5), Viewmodel, ChildOf(second)));
    let picture = range.set(half(0)).look();
    let reds_in = |quarter: UVec2| {
        let is_there = |index: &u32| UVec2::new(index % SIZE.x, index / SIZE.x) * 2 / SIZE == quarter;
        picture.outline().into_iter().zip(0..).filter(|(is_red, index)| *is_red && is_there(index)).count()
    };
    assert_eq!([[0, 0], [0, 1], [1, 0], [1, 1]].map(|quarter| reds_in(quarter.into()) > 0), [false, true, true, false]);
    assert!(picture.at(2, 2).z > 100 && picture.at(SIZE.x - 2, SIZE.y - 2).y > 80);
    assert!(range.viewmodels(move |it| it.is_in_pass(first, gun) && !it.is_in_pass(second, gun)));

    range.add_systems(Update, |cameras: Query<&Camera>, mut commands: Commands| {
        commands.insert_resource(Counted(cameras.count()))
    });
    range.update();
    assert_eq!(range.world().resource::<Counted>().0, 2);

    range.entity(second).despawn();
    assert!(range.look().reds() > 0);
}

#[derive(Resource)]
struct Counted(usize);
