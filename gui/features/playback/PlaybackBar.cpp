#include "gui/features/playback/Caption.h"
#include "gui/features/playback/FitPanel.h"
#include "gui/features/playback/PlaybackExport.h"
#include "gui/model/Player.h"
#include "gui/model/Text.h"
#include "gui/widgets/Theme.h"
#include "gui/widgets/Widgets.h"

#include <QComboBox>
#include <QMouseEvent>
#include <QPainter>
#include <QShortcut>
#include <QStandardItemModel>

namespace tracklens::gui {
namespace {

class CaptionWidget : public QWidget {
public:
    explicit CaptionWidget(Player& player) {
        setObjectName("playback caption");
        setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
        connect(&player, &Player::changed, this, [this, &player] {
            const PlaybackStep* step = player.step();
            setAccessibleName(step ? toQString(step->title) : "Playback");
            setAccessibleDescription(step ? toQString(step->sentence) : player.status());
            update();
        });
    }

    /// Always of three lines, so that the views keep their size from step to step.
    QSize sizeHint() const override { return {200, 3 * QFontMetrics(largeFont()).height() + 3}; }

protected:
    void paintEvent(QPaintEvent*) override {
        QPainter painter(this);
        painter.setFont(largeFont());
        paintCaption(painter, rect(), accessibleName(), accessibleDescription(), Theme::current());
    }

private:
    QFont largeFont() const {
        QFont large = font();
        large.setPixelSize(fontInfo().pixelSize() * 5 / 4);
        return large;
    }
};

class Timeline : public QAbstractSlider {
public:
    explicit Timeline(Player& player) : m_player(player) {
        setObjectName("playback timeline");
        setAccessibleName("Step of the playback");
        setOrientation(Qt::Horizontal);
        setFocusPolicy(Qt::StrongFocus);
        setCursor(Qt::PointingHandCursor);
        setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
        connect(this, &QAbstractSlider::valueChanged, &player, qOverload<int>(&Player::goTo));
        connect(&player, &Player::changed, this, [this] {
            const QSignalBlocker quiet(this);
            setRange(0, std::max(m_player.count() - 1, 0));
            setValue(m_player.position());
            update();
        });
    }

    QSize sizeHint() const override { return {200, fontMetrics().height() + 14}; }

protected:
    void paintEvent(QPaintEvent*) override {
        QPainter painter(this);
        if (m_player.playback())
            paintTimeline(painter, rect(), *m_player.playback(), m_player.position(), Theme::current());
    }
    void mousePressEvent(QMouseEvent* event) override { mouseMoveEvent(event); }
    void mouseMoveEvent(QMouseEvent* event) override {
        if (m_player.playback() && (event->buttons() & Qt::LeftButton))
            setValue(stepOnTimeline(*m_player.playback(), event->position().x() / width()));
    }

private:
    Player& m_player;
};

QComboBox* makePartChoice(Player& player) {
    QComboBox* part =
        makeComboBox("playback part", "What to follow", {"Whole event", "η–φ region", "Selection"}); // by PlayedPart
    part->setToolTip(part->accessibleName());
    part->setItemData(1, "Turn on the region of interest in the Scene panel", Qt::ToolTipRole);
    part->setItemData(2, "Select one track or particle", Qt::ToolTipRole);
    QObject::connect(part, &QComboBox::activated, &player,
                     [&player](int index) { player.setPart(static_cast<PlayedPart>(index)); });
    QObject::connect(&player, &Player::changed, part, [part, &player] {
        for (int index = 0; index < part->count(); ++index)
            static_cast<QStandardItemModel*>(part->model())
                ->item(index)
                ->setEnabled(player.canPlay(static_cast<PlayedPart>(index)));
        part->setCurrentIndex(static_cast<int>(player.part()));
    });
    return part;
}

/// The sentence, the timeline and the buttons below the views. It shows itself while the player is open.
struct PlaybackBar : QWidget {
    PlaybackBar(Model& model, Shell& shell);
};

PlaybackBar::PlaybackBar(Model& model, Shell& shell) {
    Player& player = model.player;
    setObjectName("playback bar");
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
    auto* buttons = new QHBoxLayout;
    const auto addButton = [&](const char* icon, const QString& toolTip, const char* name,
                               const QList<QKeySequence>& keys, const std::function<void()>& act) {
        QToolButton* button = makeIconButton(icon, toolTip, name);
        button->setFocusPolicy(Qt::TabFocus);
        connect(button, &QToolButton::clicked, this, act);
        auto* shortcut = new QShortcut(button);
        shortcut->setKeys(keys);
        connect(shortcut, &QShortcut::activated, button, &QToolButton::click);
        buttons->addWidget(button);
        return button;
    };
    QToolButton* back = addButton("previous", "Step back (Page Up or comma)", "playback back",
                                  {Qt::Key_PageUp, Qt::Key_Comma}, [&player] { player.stepBy(-1); });
    QToolButton* play = addButton("play", "Play or pause (Space)", "playback play", {Qt::Key_Space},
                                  [&player] { player.setPlaying(!player.isPlaying()); });
    QToolButton* forward = addButton("next", "Step forward (Page Down or full stop)", "playback forward",
                                     {Qt::Key_PageDown, Qt::Key_Period}, [&player] { player.stepBy(1); });
    QLabel* position = makeLabel({}, "muted");
    position->setObjectName("playback position");
    position->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    buttons->addWidget(position, 1);
    buttons->addWidget(makePartChoice(player));
    QComboBox* speed = makeComboBox("playback speed", "Speed", {"½ ×", "1 ×", "2 ×", "4 ×", "8 ×"});
    speed->setToolTip(speed->accessibleName());
    speed->setCurrentIndex(1);
    connect(speed, &QComboBox::activated, &player, [&player](int index) { player.setSpeed(std::ldexp(0.5, index)); });
    buttons->addWidget(speed);
    QToolButton* directs = addButton("camera", "Let each step choose the views and move the cameras",
                                     "playback directs", {}, [&player] { player.setDirects(!player.directs()); });
    directs->setCheckable(true);
    QToolButton* save = addButton("export", "Export a video or numbered pictures…", "playback export", {},
                                  [&model, &shell] { choosePlaybackExport(model, shell); });
    addButton("close", "End the playback (F6)", "playback close", {}, [&player] { player.close(); });

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(10, 6, 10, 4);
    layout->setSpacing(3);
    layout->addWidget(new CaptionWidget(player));
    layout->addWidget(new Timeline(player));
    layout->addLayout(buttons);
    hide();
    connect(&player, &Player::changed, this, [=, this, &player] {
        const int count = player.count();
        setVisible(player.isOpen());
        back->setEnabled(count > 0 && player.position() > 0);
        forward->setEnabled(count > 0 && player.position() + 1 < count);
        play->setEnabled(count > 0);
        play->setIcon(themedIcon(player.isPlaying() ? "pause" : "play"));
        save->setEnabled(count > 0);
        directs->setChecked(player.directs());
        position->setText(count > 0 ? QString("Step %1 of %2").arg(player.position() + 1).arg(count) : "");
    });
}

} // namespace

void addPlayback(Model& model, Shell& shell) {
    Player& player = model.player;
    shell.panels().addToSlot("views.below", new PlaybackBar(model, shell));
    shell.panels().addTab(new FitPanel(model.state, model.views), "Fits", true);
    Actions& actions = shell.actions();
    QAction* playback = actions.addSwitch({"playback", Group::Playback, "Play&back", {"F6"}, "play"}, [&](bool on) {
        if (!on)
            return player.close();
        player.open();
        model.views.setTabsShown(false); // they make room for the bar, and come back with the event
    });
    playback->setToolTip("Play the reconstruction step by step (F6)");
    actions.addButton(Group::Playback, playback);
    QObject::connect(&player, &Player::changed, playback,
                     [&player, playback] { playback->setChecked(player.isOpen()); });
    actions.add({"playback.fits", Group::Playback, "Inside the &fits", {"F7"}},
                [&] { shell.panels().showTab("fits", 0.65); });
}

} // namespace tracklens::gui
