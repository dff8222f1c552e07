#include "gui/features/analysis/WhyPanel.h"

#include "engine/analysis/explain/Recoverer.h"
#include "gui/model/ConditionText.h"
#include "gui/model/ObjectNames.h"
#include "gui/widgets/MendButton.h"
#include "gui/widgets/RichText.h"
#include "gui/widgets/ScoreChart.h"

#include <QBoxLayout>
#include <QLabel>
#include <QPushButton>
#include <QRegularExpression>

namespace tracklens::gui {
namespace {

/// While a cut is dragged, the search for a remedy waits this long for it to rest.
constexpr int searchDelay = 200; // ms

/// Escapes a reason, and turns the tracks and cuts that it names into links.
QString linked(const std::string& reason, const Attempt& attempt) {
    QString html = rich::escaped(reason);
    for (const PlacedCut& cut : attempt.failed) {
        const QString key = toQString(keyOf(cut.check.key, cut.check.element));
        const QString comparison = rich::escaped(comparisonText(cut.check));
        html.replace(" " + key + ":", " " + rich::link("cut:" + key, key) + ":");
        html.replace(" " + comparison, " <b>" + rich::tinted(comparison, Theme::current().bad) + "</b>");
    }
    for (const Index track : {attempt.track, attempt.rival}) {
        const QString number = QString::number(track);
        html.replace(QRegularExpression("\\b(track|n-tuplet) " + number + "\\b"),
                     rich::link("track:" + number, "\\1 " + number));
    }
    return html;
}

QString banner(const QString& html, const QColor& colour) {
    return "<table width='100%' cellspacing='0' cellpadding='5' style='margin:4px 0'><tr><td width='3' "
           "style='padding:0' bgcolor='" +
           colour.name() + "'></td><td bgcolor='" + Theme::current().raised.name() + "'>" + html + "</td></tr></table>";
}

QString headline(const Explanation& explanation) {
    if (explanation.cause == "masked hit")
        return "Lost to a mask";
    if (explanation.cause == "minScore")
        return "Lost to a low score";
    const LossStage stage = explanation.stage();
    switch (stage) {
    case LossStage::Found:
        return "Found";
    case LossStage::Cell:
    case LossStage::Link:
    case LossStage::Quality:
        return "Lost to a " + toQString(lossStageName(stage)) + " cut";
    case LossStage::Fishbone:
    case LossStage::Fit:
    case LossStage::Cleaning:
        return "Lost in the " + toQString(lossStageName(stage));
    default:
        return "Lost: " + toQString(lossStageName(stage));
    }
}

QString titlesOf(const std::vector<Finding>& findings) {
    QString titles;
    for (const Finding& finding : findings)
        titles += findingTitle(finding.kind).toHtmlEscaped() + ". ";
    return "<b>" + rich::tinted(titles, Theme::current().changed) + "</b>";
}

std::vector<Vector3> positionsOf(const Snapshot& snapshot, std::span<const Index> hits) {
    std::vector<Vector3> positions;
    for (const Index hit : hits)
        positions.push_back(snapshot.hitPosition(hit));
    return positions;
}

void markCut(Scene& scene, const Snapshot& snapshot, const PlacedCut& cut, const Palette& palette) {
    const std::vector<Vector3> points = positionsOf(snapshot, cut.hits);
    Collection lines{"cut", Shape::Lines, 4};
    addPath(lines, points, cut.check.passed ? palette.skyBlue : palette.vermilion);
    scene.add(std::move(lines));
    scene.labels.push_back(
        {points.back(), keyOf(cut.check.key, cut.check.element) + " " + comparisonText(cut.check), palette.selection});
}

} // namespace

WhyPanel::WhyPanel(AnalysisState& analysis, SceneState& scene)
    : m_analysis(analysis), m_state(analysis.state()), m_findings(new QLabel), m_mend(new MendButton(m_state, this)),
      m_text(new QLabel), m_apply(new QPushButton),
      m_delay(m_state.tasks(), Need::Figures, searchDelay, [this] { search(); }) {
    setObjectName("why");
    setStyleSheet("#why { border-top: 1px solid palette(mid); }");
    m_findings->setObjectName("finding first");
    m_findings->setTextFormat(Qt::RichText);
    m_findings->setWordWrap(true);
    m_mend->setObjectName("mend first");
    m_mend->setDefault(true);
    m_text->setObjectName("remedy");
    m_text->setTextFormat(Qt::RichText);
    m_text->setWordWrap(true);
    m_apply->setObjectName("apply remedy");
    m_apply->setToolTip("Change these cuts. Undo takes it back.");
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(7, 6, 7, 7);
    layout->addWidget(m_findings);
    layout->addWidget(m_mend);
    layout->addWidget(m_text);
    layout->addWidget(m_apply);
    hide();

    connect(&m_state.selection(), &SelectionState::changed, this, &WhyPanel::reconsider);
    connect(&m_state.cuts(), &CutState::changed, this, &WhyPanel::reconsider);
    connect(&m_state.conditions(), &ConditionState::findingsChanged, this, &WhyPanel::nameFindings);
    connect(&analysis, &AnalysisState::criteriaChanged, this, &WhyPanel::reconsider);
    connect(&scene, &SceneState::optionsChanged, this, &WhyPanel::reconsider);
    connect(m_text, &QLabel::linkActivated, &m_state, &AppState::parameterWanted);
    connect(m_apply, &QPushButton::clicked, this, [this] {
        Settings settings = m_state.settings();
        settings.parameters = withChanges(settings.parameters, m_changes);
        m_state.cuts().changeSettings(settings, subject().fake ? "removing a fake" : "recovering a particle");
    });
}

const WhyPanel::Subject& WhyPanel::subject() {
    const std::vector<ObjectRef>& objects = m_state.selection().objects();
    const Assessment& current = m_analysis.current();
    const std::shared_ptr<const Result>& result = current.snapshot().result;
    if (m_subject.objects == objects && m_subject.result == result && m_subject.selection == m_analysis.selection())
        return m_subject;
    m_subject = {objects, result, m_analysis.selection()};
    if (!current.isFinished() || objects.empty())
        return m_subject;
    const ObjectRef first = objects.front();
    constexpr std::size_t mostChosenHits = 2 * maxLayersOnTrack;
    const bool areHits = std::ranges::count(objects, ObjectKind::Hit, &ObjectRef::kind) == std::ssize(objects);
    if (areHits && objects.size() > 1 && objects.size() <= mostChosenHits) {
        for (const ObjectRef& object : objects)
            m_subject.hits.push_back(object.index);
        m_subject.explanation = current.explainer()->explain(m_subject.hits);
    } else if (objects.size() == 1 && first.kind == ObjectKind::Particle && current.isScored()) {
        const std::span<const Index> hits = current.truth()->hitsOf(first.index);
        m_subject.hits.assign(hits.begin(), hits.end());
        m_subject.explanation = current.explainer()->explain(hits);
    } else if (objects.size() == 1 && first.kind == ObjectKind::Track && current.isScored() &&
               current.matching().tracks[first.index].kind == TrackKind::Fake) {
        m_subject.fake = current.explainer()->explainFake(first.index);
    }
    return m_subject;
}

QString WhyPanel::html() {
    const Subject& now = subject();
    const Assessment& current = m_analysis.current();
    if (now.explanation)
        return lossHtml(*now.explanation);
    if (current.isScored() && now.objects.size() == 1 && now.objects.front().kind == ObjectKind::Track)
        return trackHtml(now.objects.front().index);
    if (current.isScored() && now.objects.empty()) {
        const Score& score = current.matching().score;
        if (score.particlesFound < score.particles) {
            return banner(countText(score.particles - score.particlesFound) + " of " + countText(score.particles) +
                              " particles are lost. " + rich::link("analysis:lost", "Show them") +
                              ", and click one to read why.",
                          Theme::current().accent);
        }
    }
    return {};
}

QString WhyPanel::lossHtml(const Explanation& explanation) {
    const Theme& theme = Theme::current();
    const ObjectRef first = m_subject.objects.front();
    const QColor colour = explanation.found() ? theme.good : theme.bad;
    QString html = "<b>" + rich::tinted(headline(explanation), colour) + "</b>";
    if (first.kind == ObjectKind::Hit)
        html += rich::muted(", if these hits are one particle's");
    else if (!m_analysis.current().truth()->facts(first.index).selected)
        html += rich::muted(", and not counted in the efficiency");
    html += rich::paragraph(linked(explanation.reason, explanation.attempt));
    if (!explanation.note.empty())
        html += rich::paragraph(rich::muted(rich::escaped(explanation.note)));
    html = banner(html, colour) + scoreChart(m_state.snapshot(), explanation.attempt.track, "Score of its track");
    const std::vector<Finding>& findings = m_state.conditions().findings();
    if (explanation.found() || findings.empty())
        return html;
    return banner(titlesOf(findings) + "That may be the cause.", theme.changed) + html;
}

QString WhyPanel::trackHtml(Index track) {
    const Snapshot& snapshot = m_state.snapshot();
    const Theme& theme = Theme::current();
    const TrackTruth& truth = m_analysis.current().matching().tracks[track];
    if (!m_subject.fake) {
        const bool isDuplicate = truth.kind == TrackKind::Duplicate;
        return banner((isDuplicate ? "<b>A duplicate</b> of " : "<b>Matches</b> ") +
                          linkTo(snapshot, {ObjectKind::Particle, truth.particle}),
                      isDuplicate ? theme.changed : theme.good);
    }
    QString html = "<b>" + rich::tinted("A fake", theme.bad) + "</b>, made of";
    for (const FakeExplanation::Part& part : m_subject.fake->parts) {
        html += QString("<br>%1 %2 of ").arg(part.hits.size()).arg(part.hits.size() == 1 ? "hit" : "hits");
        if (part.particle == noIndex)
            html += "no particle";
        else if (const double pt = m_analysis.current().truth()->facts(part.particle).pt; pt > 0)
            html +=
                rich::link("particle:" + QString::number(part.particle), "a particle of " + fixedText(pt, 2) + " GeV");
        else
            html += linkTo(snapshot, {ObjectKind::Particle, part.particle});
    }
    if (const std::optional<PlacedCut>& closest = m_subject.fake->closest)
        html += rich::paragraph("Closest to failing: its " + rich::escaped(cutText(*snapshot.event, *closest)) + ".");
    return banner(html, theme.bad);
}

void WhyPanel::mark(Scene& scene, const Snapshot& snapshot, const Palette& palette) {
    const Subject& now = subject();
    if (now.fake && now.fake->closest)
        markCut(scene, snapshot, *now.fake->closest, palette);
    if (!now.explanation || now.explanation->found())
        return;
    const Attempt& attempt = now.explanation->attempt;
    Collection lines{"explanation", tracklens::Shape::Lines, 2.5F};
    Collection hits{"rival's hits", tracklens::Shape::Points, 6};
    if (now.objects.front().kind == ObjectKind::Hit)
        addPath(lines, positionsOf(snapshot, attempt.path), palette.selection);
    if (attempt.rival != noIndex) {
        const std::vector<Vector3> path = positionsOf(snapshot, hitsOf(snapshot, {ObjectKind::Track, attempt.rival}));
        addPath(lines, path, palette.orange, {ObjectKind::Track, attempt.rival});
        for (const Vector3& point : path)
            hits.add({point}, palette.orange);
        scene.labels.push_back({path.back(), "rival: track " + std::to_string(attempt.rival), palette.selection});
    }
    if (attempt.twinHit != noIndex)
        addPath(lines, positionsOf(snapshot, std::array{attempt.twinHit, attempt.failed.front().hits.back()}),
                palette.orange);
    scene.add(std::move(lines));
    scene.add(std::move(hits));
    for (const PlacedCut& cut : attempt.failed)
        markCut(scene, snapshot, cut, palette);
}

void WhyPanel::nameFindings() {
    const std::vector<Finding> findings = m_subject.fake ? std::vector<Finding>() : m_state.conditions().findings();
    const auto mendable = std::ranges::find_if(findings, [](const Finding& each) { return !each.mend.empty(); });
    m_findings->setText(titlesOf(findings) + "Mend that before you loosen a cut.");
    m_findings->setVisible(!findings.empty());
    m_mend->setMend(mendable == findings.end() ? Mend() : mendable->mend);
    m_apply->setDefault(findings.empty());
}

void WhyPanel::reconsider() {
    m_job.cancel();
    m_delay.stop();
    m_apply->setEnabled(false);
    const Subject& now = subject();
    const bool isNew = std::exchange(m_considered, now.objects) != now.objects;
    const bool isRemovable =
        now.fake && now.fake->removal && m_analysis.current().matching().tracks[now.objects.front().index].counted;
    const bool isWanted = isRemovable || (now.explanation && !now.explanation->found());
    setVisible(isWanted);
    if (!isWanted)
        return;
    nameFindings();
    m_apply->setText(now.fake ? "Remove this fake" : "Recover");
    m_text->setText(
        rich::muted(now.fake ? "Trying a tighter cut…" : "Looking for the smallest change that recovers it…"));
    if (isNew)
        search();
    else
        m_delay.start();
}

void WhyPanel::search() {
    if (m_state.isBusy())
        return m_delay.start();
    if (m_state.activity() != Activity::Current)
        return m_text->setText(rich::muted("This picture is out of date, so no change is offered."));
    const Assessment& current = m_analysis.current();
    m_job.start(
        [this, explainer = current.explainer(), truth = current.truth(), hits = subject().hits,
         removal = subject().fake ? subject().fake->removal : std::nullopt,
         engine = m_state.run().options()](const std::stop_token& stop) {
            if (!m_trials)
                m_trials.emplace(engine);
            std::optional<Recovery> recovery;
            if (removal) {
                Settings settings = explainer->settings();
                settings.parameters = withChanges(settings.parameters, {&*removal, 1});
                recovery = {{*removal}, true, m_trials->run(explainer->event(), settings, stop)};
            } else {
                recovery = Recoverer(*explainer, *m_trials, truth.get(), stop).find(hits);
            }
            return [this, recovery] { offer(recovery); };
        },
        [this](const QString& problem) { m_text->setText(problem.toHtmlEscaped()); });
}

void WhyPanel::offer(const std::optional<Recovery>& recovery) {
    if (!recovery)
        return m_text->setText("No change of the cuts was found that recovers it.");
    const Theme& theme = Theme::current();
    const Assessment& current = m_analysis.current();
    m_changes = recovery->changes;
    QStringList lines;
    for (const Change& change : m_changes) {
        const QString key = toQString(change.key());
        lines << rich::link(key, key) + rich::escaped(change.text()).mid(key.size());
    }
    if (!recovery->result) {
        lines << rich::tinted("That needs more than the memory budget.", theme.bad);
    } else if (current.isScored()) {
        const Score& before = current.matching().score;
        const Score after = current.truth()->score(*recovery->result);
        const QString cost = rich::escaped(costText(before, after));
        lines << rich::muted("In this event: ") +
                     (after.particlesFound < before.particlesFound ? rich::tinted(cost, theme.bad) : cost);
    } else {
        const auto tracks = [](const Result& result) {
            return static_cast<double>(result.stage(Stage::Quality).count);
        };
        lines << rich::muted("In this event: ") +
                     rich::difference(tracks(*recovery->result) - tracks(*current.snapshot().result), 0, 0) + " tracks";
    }
    if (recovery->result && !recovery->confirmed) {
        lines << rich::tinted("It then passes these cuts, but a later step loses it.", theme.changed);
        m_apply->setText("Loosen");
    }
    m_text->setText(lines.join("<br>"));
    m_apply->setEnabled(recovery->result != nullptr);
}

} // namespace tracklens::gui
