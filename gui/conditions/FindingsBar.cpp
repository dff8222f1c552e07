#include "gui/conditions/FindingsBar.h"

#include "gui/Text.h"
#include "gui/conditions/MendButton.h"
#include "gui/conditions/Wording.h"
#include "gui/style/Theme.h"
#include "gui/style/Widgets.h"

#include <QGridLayout>

namespace tracklens {
namespace {

/// More would leave the views no room on a laptop.
constexpr std::size_t rowCount = 2;

} // namespace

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
    connect(&state, &AppState::findingsChanged, this, &FindingsBar::refresh);
    connect(&state, &AppState::sampleChanged, this, [this] {
        if (!m_state.isEventTemporary()) // each step of the generator's sliders makes a new sample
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
    std::vector<Finding> findings = m_state.findings();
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

} // namespace tracklens
