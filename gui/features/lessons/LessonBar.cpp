#include "gui/features/lessons/LessonBar.h"

#include "gui/features/lessons/LessonRunner.h"
#include "gui/model/Text.h"
#include "gui/widgets/Theme.h"
#include "gui/widgets/Widgets.h"

#include <QLineEdit>
#include <QPushButton>
#include <QShortcut>

namespace tracklens::gui {
namespace {

QLabel* makeParagraph(const char* name, const char* tone) {
    QLabel* label = makeLabel({}, tone);
    label->setObjectName(name);
    label->setWordWrap(true);
    label->setAlignment(Qt::AlignTop);
    return label;
}

/// A line does not break before a per cent sign.
void setProse(QLabel* label, QString text) {
    label->setText(text.replace(" %", "\u00a0%"));
}

QPushButton* makeButton(const char* name, const QString& text) {
    auto* button = new QPushButton(text);
    button->setObjectName(name);
    return button;
}

} // namespace

LessonBar::LessonBar(LessonRunner& runner, Player& player)
    : m_runner(runner), m_title(makeLabel()), m_place(makeLabel({}, "muted")), m_text(makeParagraph("lesson text", "")),
      m_task(makeParagraph("lesson task", "changed")), m_done(makeParagraph("lesson done", "good")),
      m_answer(new QLineEdit), m_back(makeButton("lesson back", "Back")), m_next(makeButton("lesson next", "Next")) {
    setObjectName("lesson");
    setProperty("role", "lesson");
    m_title->setProperty("role", "title");
    m_title->setMinimumWidth(1);
    m_place->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_place->setWordWrap(true);
    m_answer->setObjectName("lesson answer");
    m_answer->setPlaceholderText("Your answer");
    m_answer->setAccessibleName(m_answer->placeholderText());
    m_back->setToolTip("Page Up");
    m_next->setToolTip("Page Down");
    for (const auto& [button, key, by] : {std::tuple{m_back, Qt::Key_PageUp, -1}, {m_next, Qt::Key_PageDown, 1}}) {
        new QShortcut(Qt::CTRL | key, button, button, &QPushButton::click);
        auto* plain = new QShortcut(key, button, button, &QPushButton::click);
        // An open playback has the key for as long as it has steps that way.
        connect(&player, &Player::changed, plain, [plain, &player, by] {
            const int next = player.position() + by;
            plain->setEnabled(!player.isOpen() || (player.count() > 0 && (next < 0 || next >= player.count())));
        });
    }
    QToolButton* leave =
        makeIconButton("close", "Leave the lesson, and go back to your own event and cuts", "lesson leave");

    auto* top = new QHBoxLayout;
    top->addWidget(m_title);
    top->addWidget(m_place, 1);
    for (QWidget* button : std::initializer_list<QWidget*>{m_back, m_next, leave})
        top->addWidget(button);
    // The task and its outcome take turns in one place, so that the views keep their size.
    auto* bottom = new QGridLayout;
    for (QLabel* label : {m_task, m_done}) {
        QSizePolicy policy = label->sizePolicy();
        policy.setRetainSizeWhenHidden(true);
        label->setSizePolicy(policy);
        bottom->addWidget(label, 0, 0);
    }
    bottom->addWidget(m_answer, 0, 1, Qt::AlignTop);
    bottom->setColumnStretch(0, 1);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(12, 5, 8, 7);
    layout->setSpacing(4);
    layout->addLayout(top);
    layout->addWidget(m_text);
    layout->addLayout(bottom);

    connect(m_back, &QPushButton::clicked, this, [this] { m_runner.goTo(m_runner.position() - 1); });
    connect(m_next, &QPushButton::clicked, this, &LessonBar::goOn);
    connect(leave, &QToolButton::clicked, &runner, &LessonRunner::leave);
    connect(m_answer, &QLineEdit::textEdited, this, [this](const QString& text) {
        bool isNumber = false;
        const double answer = parsableNumber(text).simplified().section(u' ', 0, 0).toDouble(&isNumber);
        m_runner.setAnswer(isNumber ? answer : NAN);
    });
    connect(m_answer, &QLineEdit::returnPressed, this,
            [this] { setTone(m_answer, m_runner.progress().holds ? "" : "bad"); });
    connect(&runner, &LessonRunner::stepChanged, this, &LessonBar::showStep);
    connect(&runner, &LessonRunner::progressed, this, &LessonBar::showProgress);
    hide();
}

void LessonBar::setSequel(std::function<void()> start) {
    m_sequel = std::move(start);
}

void LessonBar::goOn() {
    if (m_runner.position() + 1 < std::ssize(m_runner.lesson()->steps))
        m_runner.goTo(m_runner.position() + 1);
    else if (const std::function<void()> sequel = m_sequel)
        sequel();
    else
        m_runner.leave();
}

void LessonBar::showStep() {
    const Lesson* lesson = m_runner.lesson();
    setVisible(lesson);
    if (!lesson)
        return;
    m_title->setText(m_runner.step().title);
    m_place->setText(QString("%1 of %2 · ").arg(m_runner.position() + 1).arg(lesson->steps.size()) + lesson->title);
    m_back->setEnabled(m_runner.position() > 0);
    m_answer->clear();
    setTone(m_answer, "");
    m_answer->setVisible(m_runner.step().asksForNumber);
    if (m_runner.step().asksForNumber)
        m_answer->setFocus();
    showProgress();
}

void LessonBar::showProgress() {
    const LessonRunner::Progress& progress = m_runner.progress();
    const bool hasTask = !progress.task.isEmpty();
    setProse(m_text, progress.text);
    setProse(m_task, hasTask ? "▶ " + progress.task : "");
    setProse(m_done, hasTask ? "✓ " + (progress.done.isEmpty() ? "Done." : progress.done) : "");
    m_task->setVisible(!progress.holds);
    m_done->setVisible(progress.holds);
    if (progress.holds)
        setTone(m_answer, "");
    const bool isLast = m_runner.position() + 1 == std::ssize(m_runner.lesson()->steps);
    m_next->setText(isLast ? (m_sequel ? "Next lesson" : "Finish") : hasTask && !progress.wasDone ? "Skip" : "Next");
    m_next->setDefault(progress.wasDone);
}

QWidget* makeLessonOffer(const std::function<void()>& start) {
    auto* offer = new QFrame;
    offer->setObjectName("lesson offer");
    offer->setProperty("role", "lesson");
    QLabel* text = makeLabel("New to tracking? The Learn menu has six short lessons.");
    text->setMinimumWidth(1);
    QPushButton* accept = makeButton("lesson offer accept", "Start the first");
    QToolButton* decline = makeIconButton("close", "Not now", "lesson offer decline");
    auto* layout = new QHBoxLayout(offer);
    layout->setContentsMargins(12, 3, 8, 3);
    layout->addWidget(text, 1);
    layout->addWidget(accept);
    layout->addWidget(decline);
    QObject::connect(accept, &QPushButton::clicked, offer, start);
    QObject::connect(accept, &QPushButton::clicked, offer, &QObject::deleteLater);
    QObject::connect(decline, &QToolButton::clicked, offer, &QObject::deleteLater);
    return offer;
}

} // namespace tracklens::gui
