//! What is drawn over the Game view: a crosshair and, while playing, the keys.

use bevy_egui::egui::{Align2, Color32, Rect, Ui, vec2};

use super::overlay::caption;
use crate::play::{KEYS, Player};

pub fn show(ui: &Ui, rect: Rect, player: Option<&Player>) {
    let painter = &ui.painter_at(rect);
    caption(painter, rect.left_top() + vec2(8.0, 6.0), Align2::LEFT_TOP, "Game", Color32::WHITE);
    painter.circle(rect.center(), 2.0, Color32::WHITE, (1.0, Color32::from_black_alpha(160)));
    let Some(player) = player else { return };
    caption(
        painter,
        rect.right_top() + vec2(-8.0, 6.0),
        Align2::RIGHT_TOP,
        &format!("Hits: {}", player.hits),
        Color32::WHITE,
    );
    let keys = if player.is_mouse_free { &[("Tab", "play on"), ("Esc", "stop")] } else { KEYS };
    let lines = Vec::from_iter(keys.iter().map(|(key, meaning)| format!("{key}:  {meaning}")));
    caption(painter, rect.left_top() + vec2(8.0, 28.0), Align2::LEFT_TOP, &lines.join("\n"), Color32::from_gray(225));
}
