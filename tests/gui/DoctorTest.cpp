#include "tests/gui/TestWindow.h"
#include "tests/support/RunProgram.h"
#include "tests/support/ScratchFolder.h"

#include <QMessageBox>

using namespace tracklens;
using namespace tracklens::gui;
using namespace tracklens::test;

class DoctorTest : public QObject {
    Q_OBJECT

    /// With the arguments of env(1).
    static std::string doctor(Arguments environment, const std::filesystem::path& program = cliPath()) {
        environment.insert(environment.end(), {program, "doctor"});
        const Outcome outcome = runProgram("env", environment);
        return outcome.status == 0 ? outcome.out : "failed: " + outcome.errors;
    }

private slots:
    void doctorAndAboutNameWhatTheWindowUses() {
        TestWindow window;
        const BackendInfo& backend = window.state().run().backend();
        const std::string cuda = backend.name == "cuda" ? backend.device : backend.note;
        const std::string openGl = window.views().renderer().device().toStdString();
        QVERIFY(!cuda.empty() && !openGl.empty());

        const std::string report = doctor({});
        VERIFY_CONTAINS(report, (backend.name == "cuda" ? "CUDA     usable: " : "CUDA     not usable: ") + cuda);
        VERIFY_CONTAINS(report, "OpenGL   usable: " + openGl + ", version ");

        std::string about;
        window.onDialog([&](QDialog& dialog) {
            about = static_cast<QMessageBox&>(dialog).text().toStdString();
            dialog.reject();
        });
        window.trigger("About TrackLens");
        VERIFY_CONTAINS(about, cuda);
        VERIFY_CONTAINS(about, openGl);
    }

    void whatCannotBeUsedGetsItsReason() {
        const std::string hidden = doctor({"CUDA_VISIBLE_DEVICES="});
        VERIFY_CONTAINS(hidden, "CUDA     not usable: ");
        const std::string headless =
            doctor({"-u", "DISPLAY", "-u", "WAYLAND_DISPLAY", "VTK_DEFAULT_OPENGL_WINDOW=vtkXOpenGLRenderWindow"});
        VERIFY_CONTAINS(headless, "OpenGL   not usable: ");
        VERIFY_CONTAINS(headless, "there is no X display");
        VERIFY_CONTAINS(headless, "Display  none");
        VERIFY_CONTAINS(doctor({"__GLX_VENDOR_LIBRARY_NAME=mesa", "MESA_GL_VERSION_OVERRIDE=2.1"}),
                        "offers only version 2.1");
    }

    void aMissingOrCrashingWindowProgramIsTold() {
        const ScratchFolder folder;
        const std::filesystem::path copy = folder.write("it's here/bin/tracklens-cli", "");
        std::filesystem::copy_file(cliPath(), copy, std::filesystem::copy_options::overwrite_existing);
        VERIFY_CONTAINS(doctor({}, copy), "OpenGL   not examined");
        VERIFY_CONTAINS(doctor({}, copy), "missing from the installation");
        std::filesystem::permissions(folder.write("it's here/bin/tracklens", "#!/bin/sh\nkill -9 $$\n"),
                                     std::filesystem::perms::owner_all);
        VERIFY_CONTAINS(doctor({}, copy), "crashed with signal 9");
    }

    void bothProgramsAndEveryCommandGiveExamples() {
        for (const std::filesystem::path& program : {cliPath(), std::filesystem::path(TRACKLENS_PROGRAM)}) {
            VERIFY_CONTAINS(runProgram(program, {"--version"}).out, "TrackLens 0.");
            VERIFY_CONTAINS(runProgram(program, {"--help"}).out, "Examples:\n  " + program.filename().string());
        }
        int commands = 0;
        const QString list = toQString(runCli({"--help"}).out).section("SUBCOMMANDS:", 1).section("Examples:", 0, 0);
        for (const QString& line : list.split(u'\n')) {
            if (const std::string name = line.section(u' ', 2, 2).toStdString(); !name.empty()) {
                VERIFY_CONTAINS(runCli({name, "--help"}).out, "Examples:\n  tracklens-cli " + name);
                ++commands;
            }
        }
        QCOMPARE_GE(commands, 10);
    }
};

QTEST_MAIN(DoctorTest)
#include "DoctorTest.moc"
