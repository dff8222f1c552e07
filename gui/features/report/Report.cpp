#include "gui/features/report/Report.h"

#include "engine/analysis/explain/Change.h"
#include "engine/analysis/plots/StandardPlots.h"
#include "engine/analysis/tables/Losses.h"
#include "gui/features/report/Slides.h"
#include "gui/model/ChangeText.h"
#include "gui/model/ConditionText.h"
#include "gui/shell/Export.h"
#include "gui/widgets/Encoding.h"
#include "gui/widgets/PlotPainter.h"
#include "gui/widgets/Theme.h"

#include <QCoreApplication>

namespace tracklens::gui {
namespace {

using Style = Slides::Style;

class Report {
public:
    Report(Model& model, Slides& slides)
        : m_model(model), m_state(model.state), m_tables(model.tables), m_slides(slides),
          m_event(*m_state.currentEvent()), m_baseline(model.analysis.baselineChoice()),
          m_all(m_state.events().sources().size() > 1) {
        for (const PlotSource& source : m_tables.sources(TableKind::Tracks, m_all))
            m_names << toQString(source.name);
    }

    void sample() {
        m_slides.begin(m_names.size() > 1 ? m_names.back() + " against " + m_names.front()
                                          : "Tracking with " + m_names.back());
        const auto entry = [&](const QString& name, const QString& text) {
            m_slides.row({{name, 0.16}, {text, 0.84}});
        };
        m_slides.heading("Sample");
        for (const std::filesystem::path& input : m_state.events().inputs())
            entry("Input", toQString(input.string()));
        entry("Events", (m_all ? m_tables.coverage(TableKind::Tracks, true) : toQString(m_event.name)) +
                            (m_event.hasTruth() ? ", with truth" : ", without truth"));
        if (const Tally* tally = m_model.sample.tally(); m_all && tally->skipped > 0)
            m_slides.paragraph(
                QString("%1 events are left out, the first because %2").arg(tally->skipped).arg(tally->firstProblem),
                Style::Warning);
        entry("Detector",
              toQString(m_event.detector->title.empty() ? m_event.detector->name : m_event.detector->title));
        if (m_baseline && m_baseline->tracks)
            entry("Other tracks", toQString(m_baseline->tracks->path().string()));
        m_slides.heading("Conditions");
        const std::vector<EventSource>& sources = m_state.events().sources();
        const EventSource& shown = sources[m_state.events().index()];
        if (!std::ranges::all_of(sources, [&](const EventSource& other) { return areNeighbours(shown, other); }))
            m_slides.paragraph("These and the findings are of the folder of " + toQString(shown.name) +
                                   ". The other folders have their own, except where a condition is given.",
                               Style::Warning);
        const auto& [field, beamSpot, cmPerUnit] = m_state.conditions().inUse();
        entry("Beam spot", toQString(pointText(beamSpot.value)) + ", " + sourceText(beamSpot.source, m_state));
        entry("Field", toQString(fieldText(field.value)) + ", " + sourceText(field.source, m_state));
        entry("Unit of the hits", unitText(cmPerUnit.value) + ", " + sourceText(cmPerUnit.source, m_state));
        if (!m_state.cuts().masks().empty())
            entry("Masks and shifts", masksText(m_state.cuts().masks()));
        m_slides.heading("Findings");
        if (m_state.conditions().findings().empty())
            m_slides.paragraph("Nothing in the data speaks against these conditions.");
        for (const Finding& finding : m_state.conditions().findings())
            m_slides.paragraph(toQString(finding.text()), Style::Warning);
        std::vector<std::string> notes = m_state.conditions().notes();
        notes.insert(notes.end(), m_event.notes.begin(), m_event.notes.end());
        if (const Assessment* other = m_model.analysis.baseline(); other && other->snapshot().result->imported)
            std::ranges::copy(other->snapshot().result->imported->notes, std::back_inserter(notes));
        if (!notes.empty())
            m_slides.heading("Notes");
        for (const std::string& note : notes)
            m_slides.paragraph(toQString(note), Style::Muted);
    }

    void figures() {
        m_slides.begin("Figures");
        m_slides.columnTitles(cellsOf("", m_names, "change"));
        if (const std::optional<Tally> tally = m_tables.figures(m_all)) {
            std::vector<std::vector<Figure>> sides{figuresOf(tally->current)};
            if (tally->baseline && m_names.size() > 1)
                sides.insert(sides.begin(), figuresOf(*tally->baseline));
            for (const FigureTitle& shown : mainFigures) {
                std::vector<Figure> values;
                for (const std::vector<Figure>& side : sides) {
                    const Figure& figure = *std::ranges::find(side, shown.key, &Figure::key);
                    values.push_back({{}, shown.scale * figure.value, shown.scale * figure.error});
                }
                figureRow(shown.title, values);
            }
            m_slides.paragraph({});
            m_slides.paragraph("Errors are statistical. The efficiency is of " +
                                   countText(tally->current.score.particles) +
                                   " particles: " + selectionText(m_model.analysis.selection()),
                               Style::Muted);
            return;
        }
        for (const auto& [column, title] : {std::pair("hits", "Hits per event"),
                                            {"tracks", "Tracks per event"},
                                            {"vertices", "Vertices per event"}}) {
            std::vector<Figure> values;
            for (const PlotSource& source : m_tables.sources(TableKind::Events, m_all)) {
                double sum = 0;
                for (const auto& part : source.parts)
                    sum += part->column(column).number(0);
                const auto events = static_cast<double>(source.parts.size());
                values.push_back({{}, sum / events, std::sqrt(sum) / events});
            }
            figureRow(title, values);
        }
        m_slides.paragraph({});
        m_slides.paragraph("Errors are those of counting. Without truth there is no efficiency or fake rate.",
                           Style::Muted);
    }

    void cuts() {
        const Cuts& own = m_state.cuts().values();
        const bool isOurs = m_baseline && !m_baseline->tracks;
        const std::vector<ChangeLine> changes = changeLines(isOurs ? m_baseline->settings.parameters : own.preset,
                                                            own.settings.parameters, *m_event.detector);
        if (changes.empty() && !isOurs)
            return;
        m_slides.begin("Cuts that differ from " + (isOurs ? m_names.front() : "the preset"));
        m_slides.columnTitles({{"Cut", 0.36}, {"Change", 0.64}});
        for (const ChangeLine& change : changes)
            m_slides.row({{change.title, 0.36},
                          {change.text, 0.49},
                          {m_state.cuts().lacksInCmssw(*change.spec) ? "CMSSW lacks it" : "", 0.15}});
        if (changes.empty())
            m_slides.paragraph("No cut differs.");
        if (isOurs && m_baseline->masks != own.masks)
            m_slides.paragraph("The baseline's masks and shifts: " + masksText(m_baseline->masks));
        if (isOurs && (m_baseline->settings.field != own.settings.field ||
                       m_baseline->settings.beamSpot != own.settings.beamSpot))
            m_slides.paragraph(toQString("The baseline has " + fieldText(m_baseline->settings.field) +
                                         ", and the beam spot " + pointText(m_baseline->settings.beamSpot) + "."));
    }

    void cutFlow() {
        if (!m_event.hasTruth())
            return;
        std::vector<Losses> sides;
        for (const PlotSource& source : m_tables.sources(TableKind::Particles, m_all)) {
            if (source.role == SeriesRole::Current || !m_baseline->tracks)
                sides.push_back(lossesOf(source.parts));
        }
        m_slides.begin("Particles lost, out of " + countText(sides.back().particles));
        m_slides.columnTitles(cellsOf("Stage and cause", m_names.last(std::ssize(sides)), "change"));
        CutFlow flow = sides.back().flow;
        for (const CutFlow::Row& row : sides.front().flow.rows())
            flow.add(row.stage, row.cause, 0);
        const auto add = [&](const QString& name, Style style, const auto& countOf) {
            QStringList counts;
            for (const Losses& side : sides)
                counts << countText(countOf(side.flow));
            const double change =
                static_cast<double>(countOf(sides.back().flow)) - static_cast<double>(countOf(sides.front().flow));
            m_slides.row(cellsOf(name, counts, signedText(change, 0)), style);
        };
        for (const LossStage stage : rankedStages(flow)) {
            add(toQString(lossStageName(stage)), Style::Bold, [&](const CutFlow& of) { return of.lostAt(stage); });
            for (const CutFlow::Row& row : flow.rows()) {
                if (row.stage == stage && row.cause != lossStageName(stage))
                    add("· " + toQString(row.cause), Style::Plain,
                        [&](const CutFlow& of) { return of.lostTo(stage, row.cause); });
            }
        }
    }

    /// The pages of one layer are of that which a finding or a mask names, or else of the first.
    void plots() {
        const std::vector<Layer>& layers = m_event.detector->layers;
        std::vector<Mask> named = m_state.cuts().masks();
        for (const Finding& finding : m_state.conditions().findings())
            named.insert(named.end(), finding.mend.masks.begin(), finding.mend.masks.end());
        const auto layer = std::ranges::find_first_of(layers, named, {}, &Layer::name, &Mask::owner);
        for (const PlotPage& page : standardPages(layer == layers.end() ? layers.front() : *layer)) {
            if (!page.needsTruth || m_event.hasTruth())
                plotPage(page);
        }
    }

    void picture(const QImage& image) {
        m_slides.begin("One event: " + toQString(m_event.name));
        QRectF place({}, QSizeF(image.size()).scaled(m_slides.rest().size(), Qt::KeepAspectRatio));
        place.moveCenter(m_slides.rest().center());
        m_slides.painter().setRenderHint(QPainter::LosslessImageRendering);
        m_slides.painter().drawImage(place, image);
    }

private:
    static QString masksText(const std::vector<Mask>& masks) {
        QStringList texts;
        for (const Mask& mask : masks)
            texts << toQString(maskText(mask));
        return masks.empty() ? "none" : texts.join("; ");
    }

    static QString signedText(double value, int decimals) {
        return std::isnan(value) ? ""
                                 : (fixedText(std::abs(value), decimals).toDouble() > 0 && value > 0 ? "+" : "") +
                                       fixedText(value, decimals);
    }

    static std::vector<Slides::Cell> cellsOf(const QString& name, const QStringList& sides, const QString& change) {
        std::vector<Slides::Cell> cells{{name, 0.3}};
        for (const QString& side : sides)
            cells.push_back({side, 0.28, Qt::AlignRight});
        if (sides.size() > 1)
            cells.push_back({change, 0.14, Qt::AlignRight});
        return cells;
    }

    void figureRow(const QString& title, const std::vector<Figure>& values) {
        QStringList texts;
        for (const Figure& figure : values)
            texts << (std::isnan(figure.value) ? "none" : measuredText(figure.value, figure.error));
        const double error = values.back().error;
        m_slides.row(cellsOf(title, texts,
                             signedText(values.back().value - values.front().value, error >= 10  ? 0
                                                                                    : error >= 1 ? 1
                                                                                                 : 2)));
    }

    void plotPage(const PlotPage& page) {
        m_slides.begin(toQString(page.title));
        QPainter& painter = m_slides.painter();
        m_slides.setFont(13);
        QRectF room = m_slides.rest();
        QPointF at = room.topLeft() + QPointF(0, 10);
        const auto write = [&](const QString& text, const QColor& colour) {
            painter.setPen(colour);
            painter.drawText(at, text);
            at.rx() += painter.fontMetrics().horizontalAdvance(text);
        };
        for (const QString& name : m_names) {
            const bool isCurrent = &name == &m_names.back();
            write(isCurrent ? "● " : "○ ",
                  seriesColour(isCurrent ? SeriesRole::Current : SeriesRole::Baseline, Theme::light()));
            write(painter.fontMetrics().elidedText(name, Qt::ElideMiddle, 280) + "     ", Theme::light().text);
        }
        write(m_all ? m_tables.coverage(page.plots.front().table, true) : "1 event", Theme::light().muted);
        room.setTop(room.top() + 18);
        m_slides.setFont(11);
        const int columns = page.plots.size() > 4 ? 3 : 2;
        const QSizeF tile(room.width() / columns, room.height() / 2);
        for (int place = 0; const PlotSpec& spec : page.plots) {
            const auto [row, column] = std::div(place++, columns);
            const QRectF bounds(room.topLeft() + QPointF(column * tile.width(), row * tile.height()), tile);
            const Plot plot = makePlot(spec, m_tables.sources(spec.table, m_all));
            painter.setPen(Theme::light().muted);
            if (plot.isEmpty())
                painter.drawText(bounds, Qt::AlignCenter | Qt::TextWordWrap,
                                 toQString(plot.title) + ": too few rows have a value.");
            else
                paintPlot(painter, bounds, {.plot = plot, .withLegend = false, .withRatio = true}, Theme::light());
        }
    }

    Model& m_model;
    AppState& m_state;
    TableState& m_tables;
    Slides& m_slides;
    const Event& m_event;
    const std::optional<Baseline>& m_baseline;
    bool m_all;
    QStringList m_names; ///< of the baseline, if there is one, and of the current cuts
};

} // namespace

std::string formatReport(Model& model, Panels& panels) {
    const QImage image = pictureOf(model, panels, {.file = {}, .size = {2000, 1000}});
    const QString sample = toQString(folderOf(model.state.events().sources().front()).filename().string());
    const QString title = cutsName(model.state.cuts().values()) + " on " + sample;
    return toPdf(title, Slides::size, [&](QPagedPaintDevice& device) {
        Slides slides(device, title + "  ·  TrackLens " + QCoreApplication::applicationVersion());
        Report report(model, slides);
        report.sample();
        report.figures();
        report.cuts();
        report.cutFlow();
        report.plots();
        report.picture(image);
    });
}

} // namespace tracklens::gui
