#include "gui/features/lessons/Teaching.h"
#include "gui/features/lessons/LessonRunner.h"
#include "tests/gui/TestWindow.h"

#include <QCoreApplication>
#include <QDialog>
#include <QHeaderView>
#include <QLabel>
#include <QRegularExpression>
#include <QTableView>

using namespace tracklens;
using namespace tracklens::gui;
using namespace tracklens::test;

namespace {

/// A window, and what a learner does in it.
class Learner : public TestWindow {
public:
    using TestWindow::TestWindow;

    LessonRunner& runner() { return feature<Teaching>().runner(); }
    void set(const QString& setting, const QString& text) { type("generator " + setting + " value", text); }

    double measure(const std::string& name) {
        Observation now(model(), shell().panels(), NAN);
        return findMeasure(name).value(now);
    }

    /// Does the step's task, checks that it is noticed and was not done before, and goes on.
    void step(const std::function<void()>& task) {
        settle();
        const QString title = runner().step().title;
        require(message().isEmpty(), message());
        require(!runner().progress().wasDone && find("lesson task").isVisible(), title + " is done at once");
        require(!(runner().progress().text + runner().progress().task).contains(u'…'), title + " lacks a figure");
        photograph("a");
        task();
        settle();
        photograph("b");
        require(runner().progress().holds && find("lesson done").isVisible(), title + " is not noticed");
        require(!runner().progress().done.contains(u'…'), title + " lacks a figure");
        require(size() == QSize(1366, 768), title + " enlarges the window");
        click("lesson next");
    }

    /// Clicks the first pixel at which the pointer would pick such an object.
    void pick(ViewKind kind, const std::function<bool(ObjectRef)>& wanted, Qt::KeyboardModifiers keys = {}) {
        const Frame frame = view(kind).frame();
        for (const auto& collection : frame.scene.collections) {
            for (std::size_t i = 0; i < collection->count(); ++i) {
                if (!wanted(collection->objects[i]))
                    continue;
                const std::size_t each = collection->cornersEach();
                const ScreenPoint from = frame.viewport().toScreen(collection->corners[i * each]).value();
                const ScreenPoint to = frame.viewport().toScreen(collection->corners[i * each + each - 1]).value();
                const QPoint at = QPointF((from.x + to.x) / 2, (from.y + to.y) / 2).toPoint();
                if (view(kind).rect().contains(at) && wanted(view(kind).objectAt(at))) {
                    QTest::mouseClick(&view(kind), Qt::LeftButton, keys, at);
                    return settle();
                }
            }
        }
        throw Error("no such object can be clicked");
    }
    void pick(ObjectKind kind) {
        pick(ViewKind::RPhi, [kind](ObjectRef object) { return object.kind == kind; });
    }

    /// Clicks a column's heading until its largest value is on top, and then that row.
    void pickLargest(const QString& tableName, int column) {
        auto& table = find<QTableView>(tableName + " table");
        QHeaderView& header = *table.horizontalHeader();
        for (int i = 0;
             i < 2 && (header.sortIndicatorSection() != column || header.sortIndicatorOrder() != Qt::DescendingOrder);
             ++i)
            QTest::mouseClick(header.viewport(), Qt::LeftButton, {}, {header.sectionViewportPosition(column) + 15, 8});
        table.scrollToTop();
        QTest::mouseClick(table.viewport(), Qt::LeftButton, {},
                          table.visualRect(table.model()->index(0, column)).center());
        settle();
    }

    /// Into $TRACKLENS_PICTURES, if that is set.
    void photograph(const QString& suffix) {
        const QString folder = qEnvironmentVariable("TRACKLENS_PICTURES");
        if (folder.isEmpty())
            return;
        settleFigures();
        grab().save(QString("%1/%2-%3%4.png")
                        .arg(folder, QTest::currentTestFunction())
                        .arg(runner().position() + 1)
                        .arg(suffix));
    }
};

constexpr auto ownLesson = R"(version = 1
title = "Mine <b>"
[[step]]
title = "First"
text = "There are {tracks} tracks."
event = "%1"
cuts = { z0Cut = 5, vertex.eps = 0.04, chi2Coeff = [1, 2] }
task = "Open it."
until = ["cut.z0Cut > 9"]
)";

} // namespace

class TeachingTest : public QObject {
    Q_OBJECT

private slots:
    void oneParticle() {
        Learner learner;
        learner.trigger("Lesson 1");
        QCOMPARE(learner.drawn(ObjectKind::Hit), 4U);
        learner.step([&] { learner.pick(ObjectKind::Hit); });
        learner.step([&] { learner.pick(ObjectKind::Cell); });
        learner.step([&] { learner.pick(ObjectKind::Track); });
        learner.step([&] { learner.choose("generator charge value", "negative"); });
        learner.step([&] {
            learner.set("eta", "2.2");
            QVERIFY(learner.state().currentEvent()->hits.back().layer >= 4);
        });
        learner.step([&] {
            learner.press({"F6"});
            for (int i = 0; i < 100 && !learner.runner().progress().holds; ++i)
                learner.press({"PgDown"});
        });
        QCOMPARE(learner.runner().lesson()->title, "pT from curvature");
    }

    void momentum() {
        Learner learner;
        learner.trigger("Lesson 2");
        learner.step([&] {
            const double radius = learner.measure("track.radius");
            learner.set("pt", "0.2");
            QVERIFY(std::abs(radius / learner.measure("track.radius") - 15) < 1.5);
        });
        learner.step([&] {
            learner.type("lesson answer", "70");
            QVERIFY(!learner.runner().progress().holds);
            learner.type("lesson answer", QString::number(0.3 * 3.8 * learner.measure("track.radius") / 100, 'f', 2));
        });
        learner.step([&] {
            const double pt = learner.measure("track.pt");
            learner.type("field along z", "1.9");
            QVERIFY(std::abs(learner.measure("track.pt") / pt - 0.5) < 0.01);
        });
        learner.step([&] {
            learner.set("pt", "60");
            QVERIFY(learner.measure("track.ptError") > 20);
        });
        learner.step([&] {
            const double error = learner.measure("track.ptError");
            learner.set("resolution", "0.1");
            QVERIFY(learner.measure("track.ptError") > 0.9 * error);
        });
    }

    void pileUp() {
        Learner learner;
        learner.trigger("Lesson 3");
        learner.step([&] {
            const double fakes = learner.measure("fakeRate");
            learner.set("pileup", "50");
            QVERIFY(learner.measure("fakeRate") > 10 * fakes);
        });
        learner.step([&] {
            const Matching& matching = learner.model().analysis.current().matching();
            learner.pick(ViewKind::RPhi, [&](ObjectRef object) {
                return object.kind == ObjectKind::Track && matching.tracks[object.index].kind == TrackKind::Fake;
            });
        });
        learner.step([&] {
            const double hits = learner.measure("hits");
            const double cells = learner.measure("cells");
            learner.set("pileup", "100");
            QVERIFY(std::abs(learner.measure("hits") / hits - 2) < 0.2);
            QVERIFY(std::abs(learner.measure("cells") / cells - 4) < 0.5);
        });
        learner.step([&] {
            const double fakes = learner.measure("fakes");
            learner.type("minHitsPerNtuplet value", "4");
            QVERIFY(learner.measure("fakes") < fakes / 5);
        });
    }

    void cuts() {
        Learner learner;
        learner.trigger("Lesson 4");
        // What each step claims: a measure changes by a factor within these bounds.
        const auto step = [&](const QString& key, const QString& value, const char* measure, double least,
                              double most) {
            learner.step([&] {
                const double before = learner.measure(measure);
                if (value.isEmpty())
                    learner.click(key + " value");
                else
                    learner.type(key + " value", value);
                const double factor = learner.measure(measure) / before;
                QVERIFY2(factor >= least && factor <= most, qPrintable(key + " " + QString::number(factor)));
            });
        };
        step("z0Cut", "3", "cells", 0, 0.5);
        step("ptCut", "2", "efficiency", 0, 0.5);
        step("doClusterCut", "", "fakeRate", 1.2, 10);
        step("CAThetaCutBarrel", "0.05", "ntuplets", 3, 100);
        step("hardCurvCut", "0.005", "tracks", 0, 0.3);
        step("dcaCutInnerTriplet", "0.02", "fakes", 0, 0.5);
        step("earlyFishbone", "", "ntuplets", 1.5, 10);
    }

    void fits() {
        Learner learner;
        learner.trigger("Lesson 5");
        learner.step([&] { learner.click("fit page s–z line"); });
        learner.step([&] { learner.click("fit page Broken Line"); });
        learner.step([&] {
            learner.set("scattering", "5");
            QVERIFY(learner.measure("track.chi2") > 8);
        });
        learner.step([&] {
            const double pt = learner.measure("track.pt");
            learner.choose("fit", "Riemann");
            QVERIFY(100 * std::abs(learner.measure("track.pt") / pt - 1) < learner.measure("track.ptError") / 2);
        });
    }

    void hardCollision() {
        Learner learner;
        learner.trigger("Lesson 6");
        QVERIFY(!learner.state().snapshot().event->hasTruth());
        learner.step([&] {
            learner.pickLargest("vertices", 2);
            QVERIFY(learner.measure("vertex.collision") > 1);
        });
        learner.step([&] {
            for (int muon = 0; muon < 2; ++muon)
                learner.pick(
                    ViewKind::RPhi,
                    [&](ObjectRef object) {
                        return object.kind == ObjectKind::Track &&
                               learner.result().tracks[object.index].fit.helix.pt() > 15 &&
                               std::ranges::count(learner.state().selection().objects(), object) == 0;
                    },
                    Qt::ControlModifier);
        });
        const auto showsRanks = [&] { return std::ranges::any_of(learner.scene().scene().labels, &Label::isRank); };
        learner.step([&] {
            QVERIFY(!showsRanks());
            learner.pickLargest("vertices", 1);
        });
        learner.step([&] {
            QVERIFY(showsRanks());
            learner.type("vertex.PtMax value", "1");
        });
        learner.step([&] { learner.trigger("Hide the truth"); });
        QVERIFY(!learner.runner().lesson());
        QCOMPARE(learner.state().currentEvent()->name, "event000000301");
    }

    void theLessonsOfVersion01StillRun() {
        const QFileInfoList files =
            QDir(toQString(sourcePath("tests/fixtures/release-0.1/lessons").string())).entryInfoList({"*.toml"});
        QCOMPARE(files.size(), 6);
        Learner learner;
        LessonRunner& runner = learner.runner();
        for (const QFileInfo& file : files) {
            runner.start(loadLesson(toPath(file.filePath()), learner.model(), learner.shell()));
            for (int step = 0; step < std::ssize(runner.lesson()->steps); ++step) {
                runner.goTo(step);
                learner.settle();
                QCOMPARE(learner.message(), "");
                const auto& progress = runner.progress();
                QVERIFY2((runner.step().until.empty() || !progress.wasDone) &&
                             !(progress.text + progress.task).contains(u'…'),
                         qPrintable(file.fileName() + ": " + runner.step().title));
            }
        }
    }

    void aLessonGivesTheWorkBack() {
        Learner learner;
        learner.type("z0Cut value", "7");
        learner.pick(ObjectKind::Track);
        learner.trigger("Zoom to the selection");
        const auto selection = learner.state().selection().objects();
        const Camera camera = learner.view().camera();
        const SceneOptions scene = learner.scene().options();
        learner.trigger("Lesson 6");
        learner.trigger("Lesson 4");
        learner.type("z0Cut value", "2");
        learner.click("lesson leave");
        QCOMPARE(learner.parameter("z0Cut"), 7);
        QVERIFY(learner.model().session.wouldLose(workParts({WorkPart::Cuts})).any() &&
                learner.state().snapshot().event->hasTruth());
        QVERIFY(learner.state().selection().objects() == selection);
        QVERIFY(learner.view().camera() == camera && learner.scene().options() == scene);
        QVERIFY(learner.find("Scene dock").isVisible() && !learner.find("Generator dock").isVisible());

        learner.trigger("Lesson 1");
        learner.open({busyEvent()});
        QVERIFY(!learner.runner().lesson());
        QCOMPARE(learner.parameter("z0Cut"), 7);
    }

    void aBaselineStaysFromStepToStep() {
        Learner learner;
        learner.trigger("Lesson 4");
        learner.type("z0Cut value", "3");
        learner.trigger("Pin baseline");
        const AnalysisState& analysis = learner.model().analysis;
        const Settings pinned = learner.state().settings();
        for (const int step : {1, 0}) {
            learner.runner().goTo(step);
            learner.settle();
            QVERIFY(analysis.baselineChoice()->settings == pinned && learner.state().settings() != pinned);
            QVERIFY(waitUntil([&] { return analysis.baseline(); }));
        }
        learner.click("lesson leave");
        QVERIFY(!analysis.baselineChoice());
    }

    void aCancelledQuestionLeavesTheLessonGoing() {
        Learner learner;
        learner.onFileDialog(learner.path("plain"));
        learner.trigger("Save the session");
        learner.type("z0Cut value", "7");
        learner.pick(ObjectKind::Track);
        learner.trigger("Lesson 4");
        learner.runner().goTo(1);
        learner.settle();
        learner.type("ptCut value", "2");
        QCOMPARE(learner.questionOnClosing(), "Not saved, from before the lesson: the cuts.");
        learner.onQuestion("Cancel");
        learner.openFile(learner.path("plain.tracklens"));
        learner.onQuestion("Save");
        learner.onDialog([](QDialog& dialog) { dialog.reject(); });
        QVERIFY(!learner.close());
        QVERIFY(learner.allDialogsCame() && learner.runner().lesson() && learner.runner().position() == 1);
        QCOMPARE(learner.parameter("ptCut"), 2);

        learner.onQuestion("Save");
        learner.onFileDialog(learner.path("own"));
        QVERIFY(learner.close());
        TestWindow later({});
        later.openFile(learner.path("own.tracklens"));
        QCOMPARE(later.state().currentEvent()->name, "event000000301");
        QCOMPARE(later.parameter("z0Cut"), 7);
        QCOMPARE(later.state().selection().objects().size(), 1U);
    }

    void aLessonCanBeLeftBeforeAnyEventIsOpen() {
        Learner learner(std::filesystem::path{});
        learner.feature<Teaching>().startLesson("1");
        learner.runner().leave();
        QVERIFY(!learner.runner().lesson() && !learner.find("lesson").isVisible());
        learner.settle();
        QCOMPARE(learner.state().activity(), Activity::Empty);
    }

    void opensALecturersLessonOrNamesItsFault() {
        Learner learner;
        const QByteArray good = QString(ownLesson).arg(toQString(quietEvent().string())).toUtf8();
        const auto open = [&](const QByteArray& content) {
            writeFile(learner.path("mine.toml"), content);
            learner.onFileDialog(learner.path("mine.toml"));
            learner.trigger("Open a lesson");
        };
        const std::array<const char*, 3> faults[]{
            {"version = 1", "version = 3", "line 1: the file has version 3"},
            {"{tracks}", "{trucks}", "line 5: there is no measure"},
            {"event = \"", "event = \"x", "line 6: "},
            {"z0Cut = 5", "z0Cut = 500", "line 7: "},
            {"task =", "tusk =", "line 8: unknown key"},
            {"> 9", "> nine", "line 9: "},
            {"until", "tab = \"x\"\nuntil", "line 9: tab must be one of none, tracks"}};
        for (const auto& [from, to, message] : faults) {
            open(QByteArray(good).replace(from, to));
            QVERIFY2(learner.message().contains(message), qPrintable(learner.message()));
            QVERIFY(!learner.runner().lesson());
        }
        open("\xef\xbb\xbf" + QByteArray(good).replace("\n", "\r\n"));
        QCOMPARE(learner.parameter("vertex.eps"), 0.04);
        QCOMPARE(learner.runner().progress().text, QString("There are %1 tracks.").arg(learner.measure("tracks")));
        learner.trigger("Find a cut");
        learner.type("z0Cut value", "10");
        QVERIFY(learner.runner().progress().holds);
    }

    void aLessonsPresetThatCannotRunIsRefused() {
        Learner learner;
        const Settings before = learner.state().settings();
        writeFile(learner.path("untrained.toml"), "version = 1\nuseSelector = true\n");
        QString lesson = QString(ownLesson).arg(toQString(quietEvent().string()));
        lesson.replace(QRegularExpression("cuts = .*"), "preset = \"untrained.toml\"");
        writeFile(learner.path("mine.toml"), lesson.toUtf8());
        learner.onFileDialog(learner.path("mine.toml"));
        learner.trigger("Open a lesson");
        QVERIFY2(learner.message().contains("needs a trained selector"), qPrintable(learner.message()));
        QVERIFY(learner.state().settings() == before);
    }

    void presentsLargeAndWithoutTruth() {
        Learner learner;
        const auto lineWidth = [&] { return learner.view().frame().scene.find("tracks of the leading vertex")->size; };
        const int letters = learner.find("tabs").fontMetrics().height();
        const float width = lineWidth();
        learner.pick(ObjectKind::Track);
        learner.trigger("Presentation mode");
        QVERIFY(learner.find("tabs").fontMetrics().height() > 1.25 * letters);
        QVERIFY(lineWidth() > 1.4 * width);
        QCOMPARE(learner.size(), QSize(1366, 768));
        learner.trigger("Hide the truth");
        QVERIFY(!learner.state().snapshot().event->hasTruth());
        QCOMPARE(learner.state().selection().objects().size(), 1U);
        QCOMPARE(learner.find<QLabel>("event figures").text().contains("hidden"), true);
        learner.photograph("");
        learner.trigger("Hide the truth");
        learner.trigger("Presentation mode");
        QVERIFY(learner.state().snapshot().event->hasTruth());
        QCOMPARE(learner.find("tabs").fontMetrics().height(), letters);
        QCOMPARE(lineWidth(), width);
    }

    void theFirstStartOffersALesson() {
        Learner learner;
        QVERIFY(!learner.findChild<QWidget*>("lesson offer"));
        learner.feature<Teaching>().offerLessonOnce();
        learner.type("z0Cut value", "7"); // it is not in the way
        learner.photograph("");
        learner.click("lesson offer accept");
        QCOMPARE(learner.runner().lesson()->title, "One particle");
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
        learner.feature<Teaching>().offerLessonOnce();
        QVERIFY(!learner.findChild<QWidget*>("lesson offer"));
    }
};

QTEST_MAIN(TeachingTest)
#include "TeachingTest.moc"
