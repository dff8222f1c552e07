#include "engine/analysis/tables/Losses.h"
#include "gui/features/pairs/LayerMatrix.h"
#include "gui/features/pairs/WindowFitBox.h"
#include "gui/shell/Shell.h"
#include "gui/widgets/TallyPanel.h"
#include "gui/widgets/Widgets.h"
#include "render/PairShapes.h"

#include <QCheckBox>
#include <QComboBox>
#include <QScrollArea>

namespace tracklens::gui {
namespace {

constexpr auto pairsTab = "layer pairs";

/// The matrix with its choices. Its parts are named "layer pairs …".
class PairsPanel : public TallyPanel {
public:
    explicit PairsPanel(Model& model);

protected:
    void hideEvent(QHideEvent*) override { model().elements.stopShowing(); }

private:
    QWidget* makeChoices();
    void refresh() override;
    void showLosses(const Losses& losses, const QString& coverage);
    void highlight(Scene& scene, const Snapshot& snapshot, const Palette& palette) const;

    LayerMatrix* m_matrix;
    QLabel* m_summary = makeLabel({}, "muted");
    std::vector<Fate> m_fates; ///< of this result:
    std::weak_ptr<const Result> m_explained;
    Job m_job{model().state.tasks(), Need::Figures};
};

PairsPanel::PairsPanel(Model& model) : TallyPanel(pairsTab, model), m_matrix(new LayerMatrix(model.elements)) {
    QScrollArea* choices = makeScrollArea(makeChoices());
    choices->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    choices->setFixedWidth(31 * fontMetrics().horizontalAdvance(u'0'));
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(makeScrollArea(m_matrix), 1);
    layout->addWidget(choices);
    connect(&model.elements, &ElementState::changed, &model.scene, &SceneState::rebuildHighlight);
    model.scene.addHighlight(
        [this](Scene& to, const Snapshot& snapshot, const Palette& palette) { highlight(to, snapshot, palette); });
}

QWidget* PairsPanel::makeChoices() {
    ElementState& elements = model().elements;
    QComboBox* shown = makeComboBox("layer pairs numbers", "The numbers in the matrix");
    shown->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    shown->setMaxVisibleItems(25);
    shown->addItem("Particles lost");
    std::vector<const ParameterSpec*> specs{nullptr};
    for (const ParameterSpec& spec : parameterTable()) {
        if (!isListed(spec))
            continue;
        specs.push_back(&spec);
        shown->addItem(toQString(spec.key));
        shown->setItemData(shown->count() - 1, plainToolTip(toQString(spec.help)), Qt::ToolTipRole);
    }
    connect(shown, &QComboBox::activated, this, [this, specs](int index) { m_matrix->setCut(specs[index]); });
    auto* tied = new QCheckBox("Tie the mirrors");
    tied->setObjectName("layer pairs tied");
    tied->setToolTip(
        "A change of a pair or a disk is also made at the opposite z, and the losses of the two are added");
    connect(tied, &QCheckBox::clicked, &elements, &ElementState::setTiesMirrors);
    QComboBox* side = makeComboBox("layer pairs side", "The side that is shown", {"+z", "−z"});
    connect(side, &QComboBox::activated, this, [this](int index) { m_matrix->setSide(index == 0 ? 1 : -1); });
    keepUpdated(elements, &ElementState::changed, *this, [this, tied, side, &elements] {
        tied->setChecked(elements.tiesMirrors());
        side->setHidden(elements.tiesMirrors());
        side->setCurrentIndex(m_matrix->side() > 0 ? 0 : 1);
    });
    QLabel* key = makeLabel("A row is the inner layer and a column the outer; round tiles are the layers' own cuts. "
                            "▸ starts tracks; dashed makes no cells; amber is changed.",
                            "muted");
    m_summary->setObjectName("layer pairs summary");
    for (QLabel* label : {m_summary, key}) {
        label->setWordWrap(true);
        label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    }

    auto* choices = new QWidget;
    auto* column = new QVBoxLayout(choices);
    column->setContentsMargins(6, 6, 6, 4);
    column->setSpacing(6);
    for (const auto& [first, second] : {std::pair<QWidget*, QWidget*>(shown, scope()), {tied, side}}) {
        auto* line = new QHBoxLayout;
        line->addWidget(first, 1);
        line->addWidget(second);
        column->addLayout(line);
    }
    column->addWidget(m_summary);
    column->addWidget(new WindowFitBox(model()));
    column->addStretch();
    column->addWidget(key);
    return choices;
}

/// The losses of this event are explained in the background, so that a drag does not wait for them.
void PairsPanel::refresh() {
    const Assessment& current = analysis().current();
    if (!current.isScored()) {
        m_job.cancel();
        m_matrix->setLosses({});
        return m_summary->setText(tables().whyNone(false));
    }
    const bool all = tables().coversAll();
    const TableParts parts = all ? tables().parts(TableKind::Particles, true) : TableParts();
    const QString coverage = all && parts.empty() ? "this event" : tables().coverage(TableKind::Particles, all);
    m_job.start(
        [this, current, parts, coverage](const std::stop_token&) {
            const Losses losses = lossesOf(
                parts.empty() ? TableParts{current.table(TableKind::Particles, 0, nullptr, TableRows::Selected)}
                              : parts);
            return [this, losses, coverage, fates = current.losses(), result = current.snapshot().result] {
                m_fates = fates;
                m_explained = result;
                showLosses(losses, coverage);
            };
        },
        [this](const QString& problem) { m_summary->setText(problem); });
}

void PairsPanel::showLosses(const Losses& losses, const QString& coverage) {
    const auto elsewhere = static_cast<std::size_t>(std::ranges::count(losses.lost, "", &Losses::Loss::place));
    m_matrix->setLosses(losses.byPlace);
    m_summary->setText(QString("In %1, %2 of %3 particles are lost here, and %4 elsewhere. Click a tile for its cuts.")
                           .arg(coverage, countText(losses.lost.size() - elsewhere), countText(losses.particles),
                                countText(elsewhere)));
    if (model().elements.shown())
        model().scene.rebuildHighlight();
}

void PairsPanel::highlight(Scene& scene, const Snapshot& snapshot, const Palette& palette) const {
    const ElementState& elements = model().elements;
    const std::optional<ParameterShape> shape = elements.shown();
    if (!shape || snapshot.event->detector != model().state.currentEvent()->detector)
        return;
    PairPicture picture{*shape, {elements.chosen(*shape)}, analysis().of(snapshot).truth().get()};
    if (const Index mirror = elements.tiedTo(*shape); mirror != noIndex)
        picture.elements.push_back(mirror);
    if (m_explained.lock() == snapshot.result)
        picture.losses = m_fates;
    // A selection, or a range of a histogram, is what the user looks at.
    picture.withCells = scene.collections.empty();
    addPairShapes(scene, snapshot, palette, picture);
}

} // namespace

void addPairs(Model& model, Shell& shell) {
    shell.panels().addTab(new PairsPanel(model), "Layer pairs", true);
    shell.needingEvent(
        shell.actions().add({"pairs.matrix", Group::Truth, "Matrix of layer pai&rs", {"Ctrl+Shift+L"}, "matrix"},
                            [&shell] { shell.panels().showTab(pairsTab, 0.45); }));
}

} // namespace tracklens::gui
