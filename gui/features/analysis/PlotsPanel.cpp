#include "gui/features/analysis/PlotsPanel.h"

#include "engine/analysis/plots/ValidationPlots.h"
#include "engine/config/ParameterAccess.h"
#include "gui/model/Text.h"
#include "gui/widgets/PlotWidget.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QFileDialog>
#include <QListWidget>
#include <QPushButton>

namespace tracklens::gui {

PlotsPanel::PlotsPanel(AnalysisState& analysis, SampleState& sample, HistogramState& histograms)
    : TallyPanel("plots", analysis, sample), m_histograms(histograms), m_list(new QListWidget), m_plot(new PlotWidget),
      m_logX(new QCheckBox("log x")), m_logY(new QCheckBox("log y")), m_export(new QPushButton("Export…")) {
    m_list->setObjectName("plot list");
    m_list->setFrameShape(QFrame::NoFrame);
    m_list->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Expanding);
    m_list->setMaximumWidth(30 * fontMetrics().horizontalAdvance(u'0'));
    m_list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    for (const std::string& title : validationPlotTitles())
        m_list->addItem(toQString(title));
    m_validationPlots = m_list->count();
    m_cuts.push_back({&findParameter("chi2Coeff")});
    m_list->addItem("χ² against pT");
    m_list->setCurrentRow(0);
    m_plot->setObjectName("plot");
    m_export->setObjectName("export plot");
    m_export->setToolTip("Save this plot as PDF, PNG or CSV");
    scope()->setCurrentIndex(1);

    auto* options = new QVBoxLayout;
    options->setContentsMargins(4, 6, 6, 6);
    options->setSpacing(5);
    options->addWidget(scope());
    for (QCheckBox* box : {m_logX, m_logY}) {
        box->setObjectName(box->text());
        options->addWidget(box);
        connect(box, &QCheckBox::clicked, this, [this] {
            m_keepsAxes = true;
            refresh();
        });
    }
    options->addWidget(m_export);
    options->addStretch();
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(4);
    layout->addWidget(m_list, 2);
    layout->addWidget(m_plot, 3);
    layout->addLayout(options);

    histograms.attach(*m_plot, [this] { return chosenCut(); });
    connect(m_list, &QListWidget::currentRowChanged, this, &PlotsPanel::choose);
    connect(m_export, &QPushButton::clicked, this, &PlotsPanel::exportPlot);
    const auto refreshCut = [this] {
        if (isVisible() && chosenCut().spec)
            refresh();
    };
    connect(&histograms, &HistogramState::changed, this, refreshCut);
    connect(&analysis.state().cuts(), &CutState::changed, this, refreshCut);
}

CutName PlotsPanel::chosenCut() const {
    const int row = m_list->currentRow();
    return row < m_validationPlots ? CutName{} : m_cuts[row - m_validationPlots];
}

void PlotsPanel::showCut(const CutName& cut) {
    const auto place = std::ranges::find(m_cuts, cut) - m_cuts.begin();
    if (place == std::ssize(m_cuts)) {
        m_cuts.push_back(cut);
        m_list->addItem(toQString(keyOf(cut.spec->key, cut.element)));
    }
    m_list->setCurrentRow(m_validationPlots + static_cast<int>(place));
}

void PlotsPanel::choose() {
    m_plot->cancelDrag(); // the keyboard can choose while the mouse is down
    m_keepsAxes = false;
    refresh();
}

void PlotsPanel::adjust(PlotPicture& picture) {
    Plot& plot = picture.plot;
    m_logX->setEnabled(plot.xLow > 0);
    if (m_keepsAxes) {
        plot.logX = m_logX->isChecked() && m_logX->isEnabled();
        plot.logY = m_logY->isChecked();
    }
    m_logX->setChecked(plot.logX);
    m_logY->setChecked(plot.logY);
}

void PlotsPanel::refresh() {
    if (!isVisible() || m_list->currentRow() < 0)
        return;
    const CutName cut = chosenCut();
    scope()->setEnabled(!cut.spec);
    if (cut.spec) {
        m_histograms.show(*m_plot, cut, [this](PlotPicture& picture) { adjust(picture); });
    } else if (const std::optional<Tally> now = tally()) {
        PlotPicture picture{
            validationPlot(m_list->currentRow(), now->current, now->baseline ? &*now->baseline : nullptr)};
        picture.plot.title += ", " + scopeText(*now).toStdString();
        adjust(picture);
        m_plot->setPicture(std::move(picture));
        m_plot->setToolTip({});
    } else {
        m_plot->setMessage(whyNone());
    }
    const bool hasPlot = m_plot->message().isEmpty();
    m_export->setEnabled(hasPlot);
    m_logY->setEnabled(hasPlot);
    m_logX->setEnabled(hasPlot && m_logX->isEnabled());
}

void PlotsPanel::exportPlot() {
    const PlotPicture picture = m_plot->picture();
    QFileDialog dialog(this, "Export the plot");
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setNameFilters({"PDF drawing (*.pdf)", "PNG picture (*.png)", "CSV table (*.csv)"});
    dialog.setDefaultSuffix("pdf");
    dialog.selectFile("plot");
    connect(&dialog, &QFileDialog::filterSelected, &dialog,
            [&dialog](const QString& filter) { dialog.setDefaultSuffix(filter.left(3).toLower()); });
    if (dialog.exec() != QDialog::Accepted)
        return;
    try {
        savePlot(toPath(dialog.selectedFiles().front()), picture);
    } catch (const Error& error) {
        emit analysis().state().failed(toQString(error.what()));
    }
}

} // namespace tracklens::gui
