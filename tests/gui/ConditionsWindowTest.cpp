#include "engine/io/ConditionsFile.h"
#include "engine/io/text/Strings.h"
#include "gui/features/lessons/LessonRunner.h"
#include "gui/features/lessons/Teaching.h"
#include "tests/gui/TestWindow.h"

#include <QJsonArray>
#include <QLabel>
#include <QPushButton>
#include <QTabWidget>

using namespace tracklens;
using namespace tracklens::gui;
using namespace tracklens::test;

namespace fs = std::filesystem;

class ConditionsWindowTest : public QObject {
    Q_OBJECT

    /// Saves the session, and returns its file.
    static fs::path save(TestWindow& window) {
        window.saveSessionAs(window.path("work"));
        return toPath(window.path("work.tracklens"));
    }

    static QString text(TestWindow& window, const char* label) { return window.find<QLabel>(label).text(); }
    static bool showsFindings(TestWindow& window) { return window.find("findings").isVisible(); }
    static Score score(TestWindow& window) { return window.model().analysis.current().matching().score; }

    static bool isAtTheBeam(const Vector3& point) {
        return std::hypot(point.x - 0.105, point.y - 0.169) < 0.002 && point.z == 0;
    }

    /// The quiet event, said to be in another field.
    static fs::path inWrongField(TestWindow& window) {
        const fs::path folder = toPath(window.path("wrong"));
        fs::create_directory(folder);
        for (const char* part : {"hits", "truth", "particles"})
            fs::copy(quietEvent().parent_path() / concat("event000000301-", part, ".csv.gz"), folder);
        saveConditions(folder, {.field = Field::alongZ(1)});
        return folder;
    }

private slots:
    void cleanEventsHaveNoFinding() {
        TestWindow window(busyEvent());
        for (const char* label : {"beam spot source", "field source", "unit source"})
            QCOMPARE(text(window, label), "assumed");
        QCOMPARE(text(window, "unit"), "mm");
        QVERIFY(!showsFindings(window) && window.state().settings().beamSpot == Vector3());

        window.click("measure the beam spot");
        const Vector3 measured = window.state().settings().beamSpot;
        QVERIFY(measured != Vector3() && std::hypot(measured.x, measured.y) < 0.002);
        QCOMPARE(text(window, "beam spot source"), "measured");
        window.trigger("Undo");
        QCOMPARE(text(window, "beam spot source"), "assumed");
    }

    void theFirstResultHasTheMeasuredBeamSpot() {
        TestWindow window({});
        std::vector<Vector3> used;
        connect(&window.state().run(), &RunState::snapshotChanged, &window,
                [&] { used.push_back(window.state().snapshot().settings.beamSpot); });
        window.open({hardCase("beam-off-centre")});
        QVERIFY(used.size() == 1 && isAtTheBeam(used.front()));
        QCOMPARE(window.drawn(ObjectKind::Track), 40U);
        QVERIFY(std::abs(window.result().vertices.at(0).z - 0.5) < 0.01);
        QVERIFY(window.inspectorText().contains("Beam spot, measured") && !showsFindings(window));
        QCOMPARE(window.questionOnClosing(), "");
    }

    void aTypedBeamSpotWinsAndGetsAFinding() {
        TestWindow window(hardCase("beam-off-centre"));
        for (const char* wayBack : {"beam spot reset", "measure the beam spot", "mend 1"}) {
            window.type("beam spot x", "0");
            window.type("beam spot y", "0");
            QCOMPARE(text(window, "beam spot source"), "given");
            QVERIFY(showsFindings(window) && window.drawn(ObjectKind::Track) < 10);
            window.click(wayBack);
            QVERIFY(isAtTheBeam(window.state().settings().beamSpot) && !showsFindings(window));
        }
        CommonOptions options;
        options.beamSpotGiven = true;
        TestWindow given(hardCase("beam-off-centre"), options);
        QVERIFY(given.state().settings().beamSpot == Vector3() && showsFindings(given));
    }

    void eachSampleHasItsOwnConditions() {
        TestWindow window(hardCase("beam-off-centre"));
        window.type("z0Cut value", "9");
        window.trigger("Pin baseline");
        window.open({quietEvent()});
        const auto isOnAxis = [&] { return window.state().settings().beamSpot == Vector3(); };
        QVERIFY(isOnAxis() && window.parameter("z0Cut") == 9);
        QVERIFY(window.model().analysis.baselineChoice()->settings == window.state().settings());
        window.trigger("Undo");
        QVERIFY(isOnAxis() && window.parameter("z0Cut") != 9);

        window.type("beam spot z", "1");
        window.open({hardCase("beam-off-centre")});
        QVERIFY(window.state().settings().beamSpot == Vector3({0, 0, 1}) && showsFindings(window));
    }

    void severalFoldersAreEachRunUnderTheirOwn() {
        TestWindow window;
        const std::uint64_t tracks = score(window).tracks;
        const fs::path wrong = inWrongField(window);
        window.open({quietEvent(), wrong});
        window.trigger("Next event");
        QVERIFY(window.state().settings().field == Field::alongZ(1) && score(window).tracks != tracks);
        QCOMPARE(text(window, "field source"), "from file");
        const SampleState& sample = window.model().sample;
        QVERIFY(waitUntil([&] { return sample.isCurrent() && !sample.isBusy(); }));
        QCOMPARE(sample.tally()->current.score.tracks, tracks + score(window).tracks);

        window.showTab("scan");
        window.click("scan Start");
        QVERIFY(waitUntil([&] { return window.message().contains("another beam spot or field"); }));
    }

    void aFindingIsMendedByItsButton() {
        TestWindow window(hardCase("odd-in-3-tesla"));
        QCOMPARE(text(window, "finding 1"), "The field does not fit the truth");
        window.click("dismiss finding 1");
        QVERIFY(!showsFindings(window));
        window.clickLink("The field does not fit");
        window.state().setTruthHidden(true);
        QVERIFY(!showsFindings(window));
        window.state().setTruthHidden(false);
        window.trigger("Lesson 1");
        QVERIFY(!showsFindings(window));
        window.feature<Teaching>().runner().leave();
        window.settle();

        window.click("mend 1");
        QVERIFY(std::abs(window.state().settings().field.at({}).z - 3) < 0.02 && !showsFindings(window));
        QCOMPARE(window.questionOnClosing(), "Not saved: the field.");
        window.trigger("Undo");
        QVERIFY(showsFindings(window) && text(window, "field source") == "assumed");
    }

    void anotherDetectorsPresetIsReplaced() {
        CommonOptions options;
        options.preset = "trackml";
        TestWindow window(busyEvent(), options);
        QCOMPARE(text(window, "finding 1"), "The cuts do not suit this detector");
        window.click("mend 1");
        QVERIFY(score(window).efficiency().value() > 0.9 && !showsFindings(window));
    }

    void aFindingComesBeforeALooserCut() {
        TestWindow window;
        window.open({inWrongField(window)});
        const Index lost = window.model().analysis.current().losses().at(0).particle;
        window.state().selection().set({{ObjectKind::Particle, lost}});
        QVERIFY(waitUntil([&] { return window.isSettled(Need::Figures); }));
        const QString page = window.inspectorText();
        QVERIFY2(page.contains("The field does not fit") && page.indexOf("The field") < page.indexOf("Lost"),
                 qPrintable(page));
        QVERIFY(text(window, "finding first").contains("The field does not fit"));
        QVERIFY(window.find("mend first").y() < window.find("remedy").y());
        const Score before = score(window);
        window.click("mend first");
        QVERIFY(score(window).particlesFound > before.particlesFound && !window.find("finding first").isVisible());
    }

    void columnsAreKeptInTheSessionAndNotForOtherFiles() {
        TestWindow window(hardCase("momenta-in-mev"));
        const auto pz = [](TestWindow& of) { return of.state().currentEvent()->truth.particles.at(0).momentum.z; };
        const double inMev = pz(window);
        window.click("mend 1");
        QVERIFY(std::abs(1000 * pz(window) / inMev - 1) < 1e-5 && !showsFindings(window));
        TestWindow later({});
        later.open({save(window)});
        QCOMPARE(pz(later), pz(window));
        later.open({quietEvent()});
        QVERIFY(later.state().events().reading().columns.empty() && !showsFindings(later));
    }

    void sessionsKeepTheSources() {
        TestWindow window(hardCase("beam-off-centre"));
        window.type("field along z", "3.7");
        const fs::path file = save(window);
        TestWindow later({});
        later.open({file});
        QVERIFY(later.state().conditions().inUse() == window.state().conditions().inUse());
        QCOMPARE(text(later, "beam spot source"), "measured");

        // One from before the sources keeps its values.
        Session old = loadSession(file);
        old.cuts.remove("fieldSource");
        old.cuts.remove("beamSpotSource");
        old.cuts["beamSpot"] = QJsonArray{0, 0, 0};
        saveSession(file, old);
        later.open({file});
        QVERIFY(later.state().settings().beamSpot == Vector3() && showsFindings(later));
        QVERIFY(text(later, "beam spot source") == "assumed" && text(later, "field source") == "given");
    }

    void aGeneratedFolderStatesItsConditions() {
        TestWindow window;
        window.type("field along z", "2");
        window.type("beam spot x", "0.1");
        window.trigger("Generate an event");
        QVERIFY(!showsFindings(window));
        window.onFileDialog(window.path("kept"));
        window.click("save the generated event");
        TestWindow later(toPath(window.path("kept")));
        QVERIFY(later.state().settings() == window.state().settings() &&
                later.result().tracks == window.result().tracks);
        QVERIFY(text(later, "field source") == "from file" && !showsFindings(later));
    }

    void aFileOfManyEventsOpensAsMany() {
        TestWindow window(hardCase("many-events-one-file") / "e-hits.csv");
        QCOMPARE(text(window, "event position"), "1 of 3");
        const std::vector<Track> first = window.result().tracks;
        window.trigger("Next event");
        QVERIFY(window.drawn(ObjectKind::Track) == 6 && window.result().vertices.size() == 1);
        QVERIFY(window.result().tracks != first);
        const fs::path file = save(window);
        TestWindow later({});
        later.open({file});
        QVERIFY(text(later, "event position") == "2 of 3" && later.result().tracks == window.result().tracks);

        // A session from when the file was one event names the file.
        Session old = loadSession(file);
        old.eventName = "e";
        saveSession(file, old);
        later.open({file});
        QVERIFY2(text(later, "event position") == "1 of 3", qPrintable(later.message()));
    }

    void tooFewTracksAreSaidToBe() {
        TestWindow window({});
        writeFile(window.path("few-hits.csv"), "x,y,z,layer\n30,0,1,0\n68,1,2,1\n109,3,3,2\n160,7,4,3\n");
        window.openFile(window.path("few-hits.csv"));
        QVERIFY2(text(window, "beam measurement").contains("cannot be measured"), qPrintable(window.message()));
        QVERIFY(!window.find("measure the beam spot").isEnabled());
    }
};

QTEST_MAIN(ConditionsWindowTest)
#include "ConditionsWindowTest.moc"
