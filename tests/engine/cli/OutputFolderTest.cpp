#include "engine/io/Samples.h"
#include "tests/support/Commands.h"
#include "tests/support/CsvTable.h"
#include "tests/support/TestData.h"

#include <QProcess>

using namespace tracklens;
using namespace tracklens::test;
namespace fs = std::filesystem;

class OutputFolderTest : public QObject {
    Q_OBJECT

private slots:
    void runJsonSaysHowTheResultsWereMade() {
        const ScratchFolder out;
        reconstruct(sampleFolder(), out.path(), {"--set", "z0Cut=9", "--field=-3.8"});
        const QJsonObject run = parseJson(out.read("run.json"));
        VERIFY_CONTAINS(runCli({"--version"}).out, run["version"].toString("none").toStdString());
        QCOMPARE(run["detector"], "cms-phase1");
        QCOMPARE(run["preset"], "cms-best");
        QCOMPARE(run["parameters"]["z0Cut"], 9);
        QCOMPARE(run["field"], QJsonObject({{"tesla", -3.8}, {"source", "given"}}));
        QCOMPARE(run["beam_spot"], QJsonObject({{"cm", QJsonArray{0, 0, 0}}, {"source", "assumed"}}));
        QCOMPARE(findingKinds(run), "field");
        QCOMPARE(run["failed"], QJsonArray());
    }

    void noEarlierFileLooksCurrent() {
        const ScratchFolder folder;
        const EventCopy event(hardCase("plain-particle-ids/e"));
        event.write(folder, "events/good");
        const fs::path input = event.write(folder, "events/bad");
        QCOMPARE(reconstruct(input, folder.path("out"), {"--seeds"}).status, 0);
        folder.write("out/notes.txt", "mine");

        QCOMPARE(reconstruct(input, folder.path("out"), {"--set", "noSuchCut=1"}).status == 0, false);
        QVERIFY(fs::exists(folder.path("out/good-seeds.csv")));

        folder.write("events/bad-hits.csv", "x,y,z,layer\n1,2\n");
        QCOMPARE(reconstruct(input, folder.path("out")).status, 1);
        QCOMPARE(QDir(folder.path("out")).entryList(QDir::Files | QDir::Hidden),
                 QStringList({"counters.json", "good-tracks.csv", "good-vertices.csv", "notes.txt", "run.json"}));
        QCOMPARE(parseJson(folder.read("out/run.json")).value("failed"), QJsonArray{"bad"});
    }

    void aSecondRunIsRefused() {
        const ScratchFolder out;
        QProcess first;
        first.start(cliPath().c_str(), {"tune", sampleFolder().c_str(), "--vary", "quality", "--population", "4",
                                        "--generations", "1000000", "--out", out.path().c_str()});
        QTRY_VERIFY_WITH_TIMEOUT(!out.read("search.toml").empty(), 120'000);
        const Outcome tuning = runOn("tune", sampleFolder(), {"--resume", "--generations", "1", "--out", out.path()});
        const Outcome reconstructing = reconstruct(sampleFolder(), out.path());
        first.kill();
        QVERIFY(first.waitForFinished(-1));
        VERIFY_CONTAINS(tuning.errors, "another run is writing");
        VERIFY_CONTAINS(reconstructing.errors, "another run is writing");
        QCOMPARE(reconstruct(sampleFolder(), out.path()).status, 0);
    }

    void anEditedDetectorIsKept() {
        const ScratchFolder out;
        reconstruct(hardCase("three-layers"), out.path());
        const std::string derived = out.read("e-detector.toml");
        QVERIFY(!derived.empty());
        out.write("e-detector.toml", derived + "# mine\n");
        VERIFY_CONTAINS(reconstruct(hardCase("three-layers"), out.path()).errors, "is kept");
        QCOMPARE(out.read("e-detector.toml"), derived + "# mine\n");
    }

    /// Not even root can write below /proc.
    void aFolderThatCannotBeWrittenIsOneErrorFirst() {
        const ScratchFolder folder;
        for (const char* name : {"a", "b", "c"})
            folder.write(std::string(name) + "-hits.csv", "these would be errors too");
        for (const Arguments& command : {Arguments{"reconstruct", "--out", "/proc"},
                                         {"scan", "--vary", "z0Cut=1:9", "--out", "/proc/scan.csv"},
                                         {"table", "--table", "tracks", "--out", "/proc/tracks.csv"},
                                         {"tune", "--vary", "quality", "--out", "/proc"}}) {
            const Outcome run = runOn(command[0], folder.path(), {command.begin() + 1, command.end()});
            QCOMPARE(run.status, 1);
            VERIFY_CONTAINS(run.errors, "cannot write here");
            QCOMPARE(std::ranges::count(run.errors, '\n'), 1);
        }
    }

    void aSearchResumesWhateverItsEventsAreCalled() {
        const ScratchFolder folder;
        const EventCopy event(hardCase("plain-particle-ids/e"));
        event.write(folder, "events/caf\xe9");
        const fs::path input = event.write(folder, "events/tea");
        const std::string out = folder.path("out");
        QCOMPARE(
            runOn("tune", input, {"--out", out, "--vary", "quality", "--population", "4", "--generations", "1"}).status,
            0);
        const Outcome resumed = runOn("tune", input, {"--out", out, "--resume", "--generations", "2"});
        QVERIFY2(resumed.status == 0, resumed.errors.c_str());
        QCOMPARE(reconstruct(input, out).status, 0);
        QCOMPARE(parseJson(folder.read("out/run.json")).value("events").toArray().size(), 2);
        fs::remove_all(folder.path());
    }
};

QTEST_GUILESS_MAIN(OutputFolderTest)
#include "OutputFolderTest.moc"
