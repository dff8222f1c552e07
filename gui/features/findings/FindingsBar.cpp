#include "gui/model/ConditionText.h"
#include "gui/model/Text.h"
#include "gui/shell/Shell.h"
#include "gui/widgets/MendButton.h"
#include "gui/widgets/Theme.h"
#include "gui/widgets/Widgets.h"

#include <QGridLayout>

namespace tracklens::gui {
namespace {

/// More would leave the views no room on a laptop.
constexpr std::size_t rowCount = 2;

/// Above the views: where the data speak against what is assumed of them. Hidden when nothing does.
/// The parts of row N, from 1, are named "finding N", "finding N text", "mend N" and "dismiss finding N".
class FindingsBar : public QFrame {
public:
    explicit FindingsBar(AppState& state);

    /// Shows those that were dismissed too.
    void showAll();

private:
    struct Row {
        QWidget* whole;
        QLabel* title;
        QLabel* text;
        MendButton* mend;
        FindingKind kind = FindingKind::BeamSpot;
    };

    Row makeRow(std::size_t index);
    void refresh();

    AppState& m_state;
    std::vector<Row> m_rows;
    QLabel* m_more;
    std::vector<FindingKind> m_dismissed;
};

FindingsBar::FindingsBar(AppState& state) : m_state(state), m_more(makeLabel({}, "muted")) {
    setObjectName("findings");
    setProperty("role", "findings");
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(10, 6, 6, 6);
    layout->setSpacing(8);
    for (std::size_t index = 0; index < rowCount; ++index)
        layout->addWidget(m_rows.emplace_back(makeRow(index)).whole);
    m_more->setObjectName("more findings");
    m_more->setWordWrap(true);
    layout->addWidget(m_more);
    connect(&state.conditions(), &ConditionState::findingsChanged, this, &FindingsBar::refresh);
    connect(&state.events(), &EventState::sampleChanged, this, [this] {
        if (!m_state.events().isTemporary()) // each step of the generator's sliders makes a new sample
            showAll();
    });
    hide();
}

FindingsBar::Row FindingsBar::makeRow(std::size_t index) {
    const QString number = QString::number(index + 1);
    auto* whole = new QWidget;
    const Row row{whole, makeLabel({}, "changed"), makeLabel(), new MendButton(m_state, whole)};
    row.title->setObjectName("finding " + number);
    row.title->setProperty("role", "title");
    row.text->setObjectName("finding " + number + " text");
    row.text->setTextInteractionFlags(Qt::TextSelectableByMouse);
    for (QLabel* label : {row.title, row.text}) {
        label->setWordWrap(true);
        label->setMinimumWidth(1);
    }
    row.mend->setObjectName("mend " + number);
    QToolButton* dismiss =
        makeIconButton("close", "Dismiss; the inspector still lists it", "dismiss finding " + number);
    connect(dismiss, &QToolButton::clicked, this, [this, index] {
        m_dismissed.push_back(m_rows[index].kind);
        refresh();
    });
    auto* grid = new QGridLayout(whole);
    grid->setContentsMargins({});
    grid->setVerticalSpacing(1);
    grid->addWidget(row.title, 0, 0);
    grid->addWidget(row.text, 1, 0);
    grid->addWidget(row.mend, 0, 1, 2, 1, Qt::AlignVCenter);
    grid->addWidget(dismiss, 0, 2, 2, 1, Qt::AlignVCenter);
    grid->setColumnStretch(0, 1);
    return row;
}

void FindingsBar::showAll() {
    m_dismissed.clear();
    refresh();
}

void FindingsBar::refresh() {
    std::vector<Finding> findings = m_state.conditions().findings();
    std::erase_if(findings, [this](const Finding& each) { return std::ranges::count(m_dismissed, each.kind) > 0; });
    for (std::size_t index = 0; index < rowCount; ++index) {
        Row& row = m_rows[index];
        row.whole->setVisible(index < findings.size());
        if (index >= findings.size())
            continue;
        const Finding& finding = findings[index];
        row.kind = finding.kind;
        row.title->setText(findingTitle(finding.kind));
        row.text->setText(toQString(finding.seen + " (Evidence: " + finding.certainty + ".)"));
        row.mend->setMend(finding.mend);
    }
    QStringList more;
    for (std::size_t index = rowCount; index < findings.size(); ++index)
        more << findingTitle(findings[index].kind);
    m_more->setText("After these: " + more.join(". ") + ".");
    m_more->setVisible(!more.isEmpty());
    setVisible(!findings.empty());
}

} // namespace

void addFindings(Model& model, Shell& shell) {
    auto* bar = new FindingsBar(model.state);
    shell.panels().addToSlot("views.above", bar);
    QObject::connect(&shell, &Shell::linkFollowed, bar, [bar](const QUrl& url) {
        if (url.scheme() == "findings")
            bar->showAll();
    });
}

} // namespace tracklens::gui
