#pragma once

#include <QWidget>

namespace tracklens {

class MainWindow;
class Player;

/// The sentence, the timeline and the buttons below the views. It shows itself while the player is open.
class PlaybackBar : public QWidget {
public:
    PlaybackBar(MainWindow& window, Player& player);
};

/// Adds a player, its bar and the tab with the fits to a window, with their menu entries and keys.
void addPlayback(MainWindow& window);

Player& playerOf(const MainWindow& window);

} // namespace tracklens
