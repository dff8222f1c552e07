#include "gui/features/tuning/CutTree.h"

#include "engine/analysis/ListedCuts.h"
#include "gui/model/Text.h"

#include <QHeaderView>

namespace tracklens::gui {
namespace {

enum Column : std::uint8_t { Name, From, To, Log };

Qt::CheckState tick(bool ticked) {
    return ticked ? Qt::Checked : Qt::Unchecked;
}

QString numberText(double number) {
    return QString::number(number, 'g', 10);
}

void showRange(QTreeWidgetItem& item, const ParameterRange& range) {
    item.setText(From, numberText(range.min));
    item.setText(To, numberText(range.max));
    item.setCheckState(Log, tick(range.logarithmic));
}

bool showsRange(const QTreeWidgetItem& item, const ParameterRange& range) {
    return item.text(From) == numberText(range.min) && item.text(To) == numberText(range.max) &&
           item.checkState(Log) == tick(range.logarithmic);
}

/// Its tick stands for those of its children, but only in the first column.
class GroupItem : public QTreeWidgetItem {
public:
    using QTreeWidgetItem::QTreeWidgetItem;

    QVariant data(int column, int role) const override {
        return column == Name ? QTreeWidgetItem::data(column, role) : QVariant();
    }
};

QTreeWidgetItem* makeGroup(std::string_view name) {
    auto* group = new GroupItem({toQString(name)});
    group->setFlags(group->flags() | Qt::ItemIsAutoTristate);
    group->setCheckState(Name, Qt::Unchecked);
    return group;
}

} // namespace

std::string elementName(const ParameterSpec& spec, const Detector& detector, Index element) {
    return isListed(spec) ? tracklens::elementName(spec.shape, detector, element) : "c" + std::to_string(element);
}

CutTree::CutTree() {
    setObjectName("tuned cuts");
    setHeaderLabels({"Cuts to tune", "from", "to", "log"});
    setFrameShape(QFrame::NoFrame);
    setUniformRowHeights(true);
    setIndentation(12);
    setEditTriggers(NoEditTriggers);
    setHorizontalScrollMode(ScrollPerPixel);
    const int digit = fontMetrics().horizontalAdvance(u'0');
    setColumnWidth(Name, 31 * digit);
    setColumnWidth(From, 8 * digit);
    setColumnWidth(To, 8 * digit);
    setColumnWidth(Log, 5 * digit);
    const auto editRange = [this](QTreeWidgetItem* item, int column) {
        if ((column == From || column == To) && item->childCount() == 0)
            editItem(item, column);
    };
    connect(this, &QTreeWidget::itemClicked, this, editRange);
    connect(this, &QTreeWidget::itemActivated, this, editRange);
}

void CutTree::addRows(QTreeWidgetItem* stage, const ParameterSpec& spec, const Parameters& parameters,
                      const Detector& detector) {
    const bool isList = spec.shape != ParameterShape::Scalar;
    QTreeWidgetItem* parent = isList ? makeGroup(spec.key) : stage;
    if (isList)
        stage->addChild(parent);
    // chi2Coeff may be shorter now than it will be later.
    const std::size_t present = spec.get(parameters).size();
    const std::size_t length = std::max(present, spec.defaultValue(detector).size());
    for (Index element = 0; element < length; ++element) {
        const VariedCut cut = variedCut(spec, {element}, parameters, detector);
        auto* item =
            new QTreeWidgetItem(parent, {toQString(isList ? elementName(spec, detector, element) : cut.name())});
        item->setFlags(item->flags() | Qt::ItemIsEditable);
        item->setToolTip(Name, plainToolTip(toQString(cut.name() + ": ") + toQString(spec.help)));
        item->setToolTip(From, toQString(spec.unit));
        item->setToolTip(To, toQString(spec.unit));
        item->setCheckState(Name, Qt::Unchecked);
        item->setHidden(element >= present);
        showRange(*item, cut.range);
        m_rows.push_back({item, cut});
    }
}

void CutTree::fill(const Parameters& parameters, const Detector& detector) {
    m_rows.clear();
    clear();
    for (const Stage stage : allStages) {
        QTreeWidgetItem* group = nullptr;
        for (const ParameterSpec& spec : parameterTable()) {
            if (spec.group != stage || !isOfferedForTuning(spec))
                continue;
            if (!group)
                addTopLevelItem(group = makeGroup(stageName(stage)));
            addRows(group, spec, parameters, detector);
        }
        if (stage == Stage::Quality)
            group->setExpanded(true);
    }
    setCuts(parseVariedCuts("quality", parameters, detector));
}

void CutTree::suggestRanges(const Parameters& parameters, const Detector& detector) {
    for (auto& [item, suggested] : m_rows) {
        const bool present = suggested.elements[0] < suggested.spec->get(parameters).size();
        item->setHidden(!present);
        if (present && showsRange(*item, suggested.range)) {
            suggested = variedCut(*suggested.spec, suggested.elements, parameters, detector);
            showRange(*item, suggested.range);
        }
    }
}

void CutTree::markCuts(const CutState& cuts) {
    for (const auto& [item, suggested] : m_rows) {
        const bool lacks = cuts.lacksInCmssw(*suggested.spec);
        item->setText(Name, (lacks ? "† " : "") + item->text(Name).remove("† "));
        item->setDisabled(lacks && cuts.keepsToCmssw());
    }
}

std::vector<VariedCut> CutTree::cuts(const Parameters& parameters, const Detector& detector) const {
    std::vector<VariedCut> ticked;
    for (const auto& [item, suggested] : m_rows) {
        if (item->checkState(Name) != Qt::Checked || item->isHidden() || item->isDisabled())
            continue;
        const std::string text = variedCutText(suggested.name(), item->text(From).toStdString(),
                                               item->text(To).toStdString(), item->checkState(Log) == Qt::Checked);
        ticked.push_back(parseVariedCuts(text, parameters, detector).front());
    }
    return ticked;
}

void CutTree::setCuts(std::span<const VariedCut> cuts) {
    for (const Row& row : m_rows) {
        const auto cut = std::ranges::find_if(cuts, [&](const VariedCut& given) {
            return given.spec == row.suggested.spec &&
                   std::ranges::count(given.elements, row.suggested.elements[0]) > 0;
        });
        row.item->setCheckState(Name, tick(cut != cuts.end()));
        if (cut != cuts.end())
            showRange(*row.item, cut->range);
    }
}

} // namespace tracklens::gui
