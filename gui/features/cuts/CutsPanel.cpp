#include "gui/features/cuts/CutsPanel.h"

#include "engine/config/ParameterAccess.h"
#include "engine/io/cmssw/CmsswFile.h"
#include "gui/features/cuts/ConditionsSection.h"
#include "gui/features/cuts/ElementChooser.h"
#include "gui/features/cuts/PresetBar.h"
#include "gui/model/ChangeText.h"
#include "gui/model/Text.h"
#include "gui/widgets/Theme.h"
#include "gui/widgets/Widgets.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QLineEdit>
#include <QScrollArea>
#include <QScrollBar>

namespace tracklens::gui {
namespace {

constexpr auto scoreGroup = "Learned score";
constexpr auto pairGroup = "By layer pair";
constexpr auto layerGroup = "By layer";

QString groupOf(const ParameterSpec& spec) {
    if (spec.key == "useSelector" || std::ranges::count(spec.switches, "useSelector") > 0)
        return scoreGroup;
    return spec.shape == ParameterShape::PerPair    ? pairGroup
           : spec.shape == ParameterShape::PerLayer ? layerGroup
                                                    : toQString(stageName(spec.group));
}

bool matches(const ParameterSpec& spec, const QString& search) {
    QString text = toQString(spec.key) + ' ' + toQString(spec.title) + ' ' + toQString(spec.help) + ' ' +
                   toQString(stageName(spec.group)) + ' ' + groupOf(spec);
    for (const std::string_view alias : spec.aliases)
        text += ' ' + toQString(alias);
    return std::ranges::all_of(search.split(u' ', Qt::SkipEmptyParts),
                               [&](const QString& word) { return text.contains(word, Qt::CaseInsensitive); });
}

} // namespace

CutsPanel::CutsPanel(ElementState& elements, const QList<QAction*>& presetActions,
                     const std::function<void()>& showMatrix)
    : m_elements(elements), m_state(elements.state()) {
    AppState& state = m_state;
    auto* list = new QWidget;
    auto* listLayout = new QVBoxLayout(list);
    listLayout->setContentsMargins(6, 0, 4, 4);
    listLayout->setSpacing(3);
    m_conditions = new ConditionsSection(state, [this](const QString& problem) { explain(problem, true); });
    listLayout->addWidget(m_conditions);
    addGroup(scoreGroup, *listLayout, nullptr);
    m_selector = new QLabel;
    m_selector->setObjectName("selector in use");
    m_selector->setWordWrap(true);
    m_selector->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    connect(m_selector, &QLabel::linkActivated, &state.cuts(), &CutState::selectorWanted);
    group(scoreGroup).section->body()->insertWidget(1, m_selector);
    addGroup(pairGroup, *listLayout, makeElementChooser(elements, ParameterShape::PerPair, showMatrix));
    addGroup(layerGroup, *listLayout, makeElementChooser(elements, ParameterShape::PerLayer, showMatrix));
    for (const Stage stage : allStages)
        addGroup(toQString(stageName(stage)), *listLayout, nullptr);
    listLayout->addWidget(m_nothingFound = makeLabel("No cut matches.", "muted"));
    listLayout->addStretch();
    m_scroll = makeScrollArea(list);

    m_help = makeLabel("Drag a cut, and the event is reconstructed again.", "muted");
    m_help->setObjectName("cut help");
    m_help->setWordWrap(true);
    m_help->setAlignment(Qt::AlignTop);
    m_help->setContentsMargins(8, 2, 6, 0);
    m_help->setFixedHeight(4 * fontMetrics().lineSpacing() + 4);

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addLayout(makeHeader(presetActions));
    layout->addLayout(m_legend);
    layout->addWidget(m_scroll, 1);
    layout->addWidget(m_help);
    connect(&state.cuts(), &CutState::changed, this, &CutsPanel::refresh);
    connect(&state.cuts(), &CutState::cmsswChanged, this, &CutsPanel::refresh);
    connect(&state, &AppState::parameterWanted, this, &CutsPanel::reveal);
    connect(&elements, &ElementState::changed, this, &CutsPanel::refresh);
    connect(&elements, &ElementState::wanted, this, [this](ParameterShape shape) {
        const Group& wanted = group(shape == ParameterShape::PerPair ? pairGroup : layerGroup);
        if (wanted.section->isHidden())
            clearSearch();
        parentWidget()->raise();
        scrollTo(wanted);
    });
    refresh();
    filter();
}

void CutsPanel::addGroup(const QString& name, QBoxLayout& list, QWidget* first) {
    std::vector<const ParameterSpec*> specs;
    for (const ParameterSpec& spec : parameterTable()) {
        if (groupOf(spec) == name && spec.shape != ParameterShape::Learned)
            specs.push_back(&spec);
    }
    if (specs.empty())
        return;
    if (first) // what is switched on or off comes before the sliders
        std::ranges::stable_partition(specs, [](auto* spec) { return spec->type == ParameterType::Bool; });
    const auto mainCount = name == scoreGroup ? 0 : std::ranges::count(specs, true, &ParameterSpec::isMain);
    Group& added = m_groups.emplace_back(name, new Section(name, mainCount > 0));
    list.addWidget(added.section);
    if (first)
        added.section->body()->addWidget(first);
    if (mainCount > 0) {
        added.others = new Section("more " + name, false);
        added.others->body()->setContentsMargins(0, 4, 0, 0);
        QToolButton* more = added.others->header();
        more->setText(QString("%1 more").arg(std::ssize(specs) - mainCount));
        more->setProperty("role", "disclosure");
        more->setProperty("tone", "muted");
    }
    for (const ParameterSpec* spec : specs) {
        CutRow* row = added.rows.emplace_back(m_rows.emplace_back(new CutRow(*spec, m_elements)));
        (added.others && !spec->isMain ? added.others : added.section)->body()->addWidget(row);
        connect(row, &CutRow::explained, this, &CutsPanel::explain);
    }
    if (added.others)
        added.section->body()->addWidget(added.others);
}

CutsPanel::Group& CutsPanel::group(const QString& name) {
    return *std::ranges::find(m_groups, name, &Group::name);
}

void CutsPanel::clearSearch() {
    m_search->clear();
    m_changedOnly->setChecked(false);
}

/// A list that already shows some of the group stays where it is, so that one cut can be followed from pair to pair.
void CutsPanel::scrollTo(const Group& wanted) {
    const bool wasOpen = wanted.section->header()->isChecked();
    wanted.section->header()->setChecked(true);
    finishLayouts();
    if (!wasOpen || 2 * wanted.section->visibleRegion().boundingRect().height() <
                        std::min(wanted.section->height(), m_scroll->height()))
        m_scroll->verticalScrollBar()->setValue(wanted.section->y());
}

QLayout* CutsPanel::makeHeader(const QList<QAction*>& presetActions) {
    m_search = new QLineEdit;
    m_search->setObjectName("cut search");
    m_search->setPlaceholderText("Search cuts");
    m_search->addAction(themedIcon("search"), QLineEdit::LeadingPosition);
    m_search->setClearButtonEnabled(true);
    connect(m_search, &QLineEdit::textChanged, this, &CutsPanel::filter);
    m_changedOnly = makeIconButton("filter", "Only the cuts that differ from the preset", "changed cuts only");
    m_changedOnly->setCheckable(true);
    connect(m_changedOnly, &QToolButton::toggled, this, &CutsPanel::filter);
    auto* searchLine = new QHBoxLayout;
    searchLine->addWidget(m_search, 1);
    searchLine->addWidget(m_changedOnly);

    auto* header = new QVBoxLayout;
    header->setContentsMargins(8, 2, 6, 0);
    header->setSpacing(4);
    header->addWidget(new PresetBar(m_state, presetActions));
    header->addLayout(searchLine);
    m_cmssw = new QCheckBox;
    m_cmssw->setObjectName("keep to CMSSW");
    m_cmssw->setMinimumWidth(1);
    m_cmssw->setToolTip(
        "† marks the cuts that this CMSSW release lacks. Tick to set them as CMSSW behaves, and to leave them "
        "out here and in the tuner. Undo brings their values back. File › CMSSW chooses the release.");
    connect(m_cmssw, &QCheckBox::clicked, &m_state.cuts(), &CutState::setKeepsToCmssw);
    header->addWidget(m_cmssw);
    return header;
}

void CutsPanel::refresh() {
    setEnabled(m_state.currentEvent() != nullptr);
    if (!m_state.currentEvent())
        return;
    const Parameters& parameters = m_state.settings().parameters;
    const bool isOtherSelector = hasOtherSelector(parameters, m_state.cuts().values().preset);
    for (const Group& each : m_groups) {
        std::ranges::for_each(each.rows, &CutRow::refresh);
        const auto count =
            std::ranges::count_if(each.rows, &CutRow::isChanged) + (each.name == scoreGroup && isOtherSelector ? 1 : 0);
        each.section->header()->setText(each.name + (count ? QString(" · %1 changed").arg(count) : ""));
        setTone(each.section->header(), count ? "changed" : "");
    }
    const QString selector = selectorText(parameters);
    m_selector->setText((selector.isEmpty() ? "These cuts have no selector." : "Selector " + selector + ".") +
                        " <a href='train' style='text-decoration:none'>Train…</a>");
    setTone(m_selector, isOtherSelector ? "changed" : "muted");
    if (std::exchange(m_usesSelector, parameters.selector.use) != parameters.selector.use && m_usesSelector)
        group(scoreGroup).section->header()->setChecked(true);
    followCmssw();
}

/// A cut that has come to differ from CMSSW's all the same, as by undo, stays in sight.
void CutsPanel::followCmssw() {
    const CutState& cuts = m_state.cuts();
    m_cmssw->setVisible(cuts.isForCms());
    m_cmssw->setChecked(cuts.keepsToCmssw());
    m_cmssw->setText("Only what CMSSW " + toQString(cmsswReleaseText(cuts.cmsswRelease())).section(u' ', 0, 0) +
                     " has (no †)");
    std::vector<const ParameterSpec*> leftOut;
    if (cuts.keepsToCmssw()) {
        const Parameters& own = m_state.settings().parameters;
        const Parameters there = asInCmssw(own, *m_state.currentEvent()->detector, cuts.cmsswRelease());
        for (const ParameterSpec& spec : parameterTable()) {
            if (cuts.lacksInCmssw(spec) && spec.get(own) == spec.get(there))
                leftOut.push_back(&spec);
        }
    }
    if (std::exchange(m_leftOut, leftOut) != leftOut)
        filter();
}

void CutsPanel::filter() {
    const bool narrowed = !m_search->text().trimmed().isEmpty() || m_changedOnly->isChecked();
    bool isAnyShown = false;
    for (const Group& each : m_groups) {
        bool any = false;
        bool anyOther = false;
        for (CutRow* row : each.rows) {
            const bool shown = matches(row->spec(), m_search->text()) &&
                               (!m_changedOnly->isChecked() || row->isChanged()) &&
                               std::ranges::count(m_leftOut, &row->spec()) == 0;
            row->setVisible(shown);
            any |= shown;
            anyOther |= shown && !row->spec().isMain;
        }
        isAnyShown |= any;
        each.section->setVisible(any);
        if (narrowed && any)
            each.section->header()->setChecked(true);
        if (!each.others)
            continue;
        // A search looks through all cuts; after it, the lesser ones fold away again.
        QToolButton* more = each.others->header();
        each.others->setVisible(anyOther);
        if (more->isHidden() || narrowed)
            more->setChecked(narrowed);
        more->setVisible(!narrowed);
    }
    m_conditions->setVisible(!m_changedOnly->isChecked() &&
                             m_conditions->header()->text().contains(m_search->text().trimmed(), Qt::CaseInsensitive));
    m_nothingFound->setVisible(m_conditions->isHidden() && !isAnyShown);
}

void CutsPanel::reveal(const QString& key) {
    parentWidget()->raise();
    if (key == "selector")
        return reveal("useSelector");
    if (key == "field") {
        clearSearch();
        m_conditions->header()->setChecked(true);
        m_scroll->ensureVisible(0, 0);
        m_conditions->focusField();
    }
    for (CutRow* row : m_rows) {
        const ParameterSpec& spec = row->spec();
        if (toQString(spec.key) != key.section(u'[', 0, 0))
            continue;
        if (row->isHidden())
            clearSearch();
        if (isListed(spec) && key.endsWith(u']'))
            m_elements.choose(spec.shape, key.chopped(1).section(u'[', 1).toUInt());
        const Group& own = group(groupOf(spec));
        own.section->header()->setChecked(true);
        if (own.others && !spec.isMain)
            own.others->header()->setChecked(true);
        finishLayouts();
        m_scroll->ensureWidgetVisible(row, 0, 80);
        row->focusEditor();
    }
}

QWidget& CutsPanel::fieldControl() const {
    return m_conditions->fieldLine();
}

void CutsPanel::focusSearch() {
    m_search->setFocus();
    m_search->selectAll();
}

void CutsPanel::search(const QString& text) {
    m_search->setText(text);
}

void CutsPanel::explain(const QString& text, bool isError) {
    m_help->setText(text);
    setTone(m_help, isError ? "bad" : "muted");
}

} // namespace tracklens::gui
