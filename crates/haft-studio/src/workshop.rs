//! Work that takes too long for a frame: building items, reading characters, and measuring how a hand sits.
//!
//! Saved specs are built in full into the user's output folder. Unsaved ones are drafted into a scratch folder, whose
//! catalogue is loaded second and so wins.

use std::collections::{HashMap, VecDeque};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::JoinHandle;

use bevy::prelude::*;
use bevy_haft::Armoury;
use haft_core::{Item, RigFile};
use haft_forge::{Contact, Figure, Output, Quality, Report, Spec};
use haft_samples::Physique;

use crate::editing::{Entry, Workspace, cannot_write, explained};
use crate::state::Studio;

/// The asset source of the scratch folder.
pub const SCRATCH: &str = "scratch";

pub fn plugin(app: &mut App) {
    let load = |workshop: Res<Workshop>, mut armoury: ResMut<Armoury>| {
        [&workshop.saved, &workshop.drafts].into_iter().for_each(|lane| armoury.load(lane.catalogue));
    };
    app.add_systems(Startup, load).add_systems(PreUpdate, work);
}

/// A thread, and what it was asked.
struct Job<Key, T>(Option<(Key, JoinHandle<Result<T, String>>)>);

impl<Key, T: Send + 'static> Job<Key, T> {
    fn start(&mut self, key: Key, work: impl FnOnce() -> Result<T, String> + Send + 'static) {
        self.0 = Some((key, std::thread::spawn(work)));
    }

    fn finish(&mut self) -> Option<(Key, Result<T, String>)> {
        let (key, thread) = self.0.take_if(|(_, thread)| thread.is_finished())?;
        Some((key, thread.join().unwrap_or_else(|_| Err("Haft failed; the terminal says where".to_owned()))))
    }
}

/// One output folder, built into an item at a time.
struct Lane {
    folder: PathBuf,
    catalogue: &'static str,
    /// By name: the spec's text, and what came of it.
    made: HashMap<String, (String, Result<Report, String>)>,
    job: Job<(String, String), Report>,
}

impl Lane {
    fn new(folder: PathBuf, catalogue: &'static str) -> Result<Self, String> {
        Output::new(&folder).write_catalogue().map_err(explained)?;
        Ok(Self { folder, catalogue, made: HashMap::new(), job: Job(None) })
    }

    fn has(&self, entry: &Entry, text: &str) -> bool {
        self.made.get(&entry.name).is_some_and(|made| made.0 == text)
    }

    /// Starts on the first of these that it lacks. Returns whether a build has just ended.
    fn work<'a>(&mut self, mut wanted: impl Iterator<Item = (&'a Entry, &'a String, Quality)>) -> bool {
        if let Some(((name, text), result)) = self.job.finish() {
            self.made.insert(name, (text, result));
            return true;
        }
        if let Some((entry, text, quality)) =
            wanted.find(|(entry, text, _)| self.job.0.is_none() && !self.has(entry, text))
        {
            let (spec, output) = (Spec::parse(text, &entry.spec_file.path), Output::new(&self.folder));
            self.job.start((entry.name.clone(), text.clone()), move || {
                let mut spec = spec.map_err(explained)?;
                spec.quality = quality;
                output.update(&spec).map_err(explained)
            });
        }
        false
    }
}

/// The character that items are tried on.
pub struct Character {
    pub name: String,
    /// An asset path.
    pub file: String,
    pub figure: Arc<Figure>,
}

#[derive(Resource)]
pub struct Workshop {
    pub character: Character,
    scratch: tempfile::TempDir,
    saved: Lane,
    drafts: Lane,
    opening: Job<PathBuf, Opened>,
    openings: usize,
    /// Each with whether it may be an item.
    to_open: VecDeque<(PathBuf, bool)>,
    /// For which character's file and which item.
    contacts: Option<((String, Item), Vec<Contact>)>,
    measuring: Job<(String, Item), Vec<Contact>>,
}

enum Opened {
    Character(Character),
    /// A dropped file with no hands, and so an item.
    Model,
}

impl Workshop {
    pub fn new(out: &Path) -> Result<Self, String> {
        let scratch = tempfile::tempdir().map_err(|error| cannot_write(&std::env::temp_dir(), &error))?;
        let [human, goblin] = [Physique::Human, Physique::Goblin].map(haft_samples::mannequin);
        for (name, bytes) in
            [("human.glb", human), ("goblin.glb", goblin), ("arms.glb", haft_samples::first_person_arms())]
        {
            fs::write(scratch.path().join(name), bytes).map_err(|error| cannot_write(scratch.path(), &error))?;
        }
        let figure = Arc::new(Figure::load(&scratch.path().join("human.glb")).map_err(explained)?);
        Ok(Self {
            character: Character { name: "Mannequin".into(), file: format!("{SCRATCH}://human.glb"), figure },
            saved: Lane::new(std::path::absolute(out).map_err(|error| cannot_write(out, &error))?, "catalogue.json")?,
            drafts: Lane::new(scratch.path().join("drafts"), "scratch://drafts/catalogue.json")?,
            scratch,
            opening: Job(None),
            openings: 0,
            to_open: VecDeque::new(),
            contacts: None,
            measuring: Job(None),
        })
    }

    pub fn items_folder(&self) -> &Path {
        &self.saved.folder
    }

    pub fn scratch_folder(&self) -> &Path {
        self.scratch.path()
    }

    pub fn open_character(&mut self, path: PathBuf) {
        self.to_open.push_back((path, false));
    }

    /// As a character if it has hands, and otherwise as an item.
    pub fn open_dropped(&mut self, path: PathBuf) {
        // A model with a rig file is meant as a character, and its faults are worth hearing.
        let may_be_item = !path.with_extension(RigFile::EXTENSION).exists();
        self.to_open.push_back((path, may_be_item));
    }

    fn open_next(&mut self) {
        let Some((path, may_be_item)) = self.to_open.pop_front_if(|_| self.opening.0.is_none()) else { return };
        self.openings += 1;
        let (file, scratch) = (format!("character{}.glb", self.openings), self.scratch.path().to_owned());
        self.opening.start(path.clone(), move || {
            let figure = match Figure::load(&path) {
                Err(_) if may_be_item => return Ok(Opened::Model),
                figure => Arc::new(figure.map_err(explained)?),
            };
            // Bevy reads only glTF, and none of a VRM's roles.
            let (copy, rig_file) = (scratch.join(&file), scratch.join(&file).with_extension(RigFile::EXTENSION));
            figure.save(&copy).map_err(explained)?;
            fs::write(&rig_file, figure.describe()).map_err(|error| cannot_write(&rig_file, &error))?;
            let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            Ok(Opened::Character(Character { name, file: format!("{SCRATCH}://{file}"), figure }))
        });
    }

    fn lane_of(&self, entry: &Entry) -> &Lane {
        if self.drafts.made.contains_key(&entry.name) { &self.drafts } else { &self.saved }
    }

    /// The latest build of an item, which may lag behind its spec.
    pub fn result(&self, entry: &Entry) -> Option<&Result<Report, String>> {
        Some(&self.lane_of(entry).made.get(&entry.name)?.1)
    }

    pub fn report(&self, entry: &Entry) -> Option<&Report> {
        self.result(entry)?.as_ref().ok()
    }

    pub fn is_drafted(&self, entry: &Entry) -> bool {
        self.drafts.made.contains_key(&entry.name)
    }

    /// Builds it again if its model or textures have changed.
    pub fn check_sources(&mut self, entry: &Entry) {
        for lane in [&mut self.saved, &mut self.drafts] {
            lane.made.get_mut(&entry.name).into_iter().for_each(|made| made.0.clear());
        }
    }

    pub fn contacts(&self, entry: &Entry) -> &[Contact] {
        let is_current = |((file, item), _): &&((String, Item), _)| {
            *file == self.character.file && self.report(entry).is_some_and(|report| report.item == *item)
        };
        self.contacts.as_ref().filter(is_current).map_or(&[], |(_, contacts)| contacts)
    }

    /// What is going on, if anything is.
    pub fn activity(&self) -> Option<String> {
        let building = [&self.drafts, &self.saved].into_iter().find_map(|lane| lane.job.0.as_ref());
        let opening = self.opening.0.as_ref().map(|(path, _)| format!("Reading {}", path.display()));
        opening.or(building.map(|((name, _), _)| format!("Building {name}")))
    }

    pub fn has_built_all_saved(&self, workspace: &Workspace) -> bool {
        workspace.entries.iter().all(|entry| entry.spec_file.saved.iter().all(|text| self.saved.has(entry, text)))
    }

    /// Returns whether any catalogue has changed.
    fn build(&mut self, workspace: &Workspace, first: usize) -> bool {
        let entries = || workspace.entries.iter().skip(first).chain(workspace.entries.iter().take(first));
        let saved = entries().filter_map(|entry| Some((entry, entry.spec_file.saved.as_ref()?, Quality::Final)));
        // A handle would jump from under the pointer if its item changed in mid-drag.
        let edited = entries().filter(|entry| entry.spec_file.is_edited() && !workspace.is_in_gesture());
        let mut has_changed = self.saved.work(saved);
        has_changed |= self.drafts.work(edited.map(|entry| (entry, &entry.spec_file.text, draft_quality(entry))));

        let is_wanted =
            |name: &String| entries().any(|entry| entry.name == *name && !self.saved.has(entry, &entry.spec_file.text));
        let outdated = self.drafts.made.keys().find(|name| self.drafts.job.0.is_none() && !is_wanted(name)).cloned();
        if let Some(name) = outdated {
            self.drafts.made.remove(&name);
            // It is only scratch, and a draft that stays is merely shown for longer.
            _ = fs::remove_dir_all(self.drafts.folder.join(name));
            _ = Output::new(&self.drafts.folder).write_catalogue();
            has_changed = true;
        }
        has_changed
    }

    fn measure_contacts(&mut self, entry: &Entry) {
        if let Some((key, contacts)) = self.measuring.finish() {
            self.contacts = Some((key, contacts.unwrap_or_default()));
        }
        let Some(report) = self.report(entry).filter(|_| self.measuring.0.is_none()) else { return };
        if self.contacts.as_ref().is_none_or(|((file, item), _)| *file != self.character.file || *item != report.item) {
            let (figure, folder) = (self.character.figure.clone(), self.lane_of(entry).folder.join(&entry.name));
            let key = (self.character.file.clone(), report.item.clone());
            self.measuring.start(key, move || figure.contacts(&folder).map_err(explained));
        }
    }
}

/// A draft has small budgets of its own, so a change of budget can be seen only in a full build.
fn draft_quality(Entry { spec, spec_file, .. }: &Entry) -> Quality {
    let budgets = |spec: &Spec| (spec.triangles, spec.texture);
    let saved = spec_file.saved.as_ref().and_then(|text| Spec::parse(text, &spec_file.path).ok());
    let before = saved.as_ref().map(budgets).unwrap_or_default();
    if spec.as_ref().is_ok_and(|spec| budgets(spec) != before) { Quality::Final } else { Quality::Draft }
}

fn work(
    mut workshop: ResMut<Workshop>,
    mut workspace: ResMut<Workspace>,
    mut studio: ResMut<Studio>,
    server: Res<AssetServer>,
) {
    if workshop.build(&workspace, studio.item) {
        [&workshop.saved, &workshop.drafts].into_iter().for_each(|lane| server.reload(lane.catalogue));
    }
    workspace.entries.get(studio.item).into_iter().for_each(|entry| workshop.measure_contacts(entry));
    workshop.open_next();
    let Some((path, opened)) = workshop.opening.finish() else { return };
    let outcome = opened.and_then(|opened| match opened {
        Opened::Model => workspace.add_model(&path).map(|item| studio.choose_item(item)),
        Opened::Character(character) => {
            (workshop.character, studio.clip) = (character, None);
            Ok(())
        }
    });
    studio.complaint = outcome.err();
}
