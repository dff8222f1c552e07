#include "render/Rasterizer.h"

#include "engine/model/Error.h"
#include "render/OpenGlReport.h"
#include "render/PolyData.h"

#include <vtkActor.h>
#include <vtkCamera.h>
#include <vtkCullerCollection.h>
#include <vtkEGLRenderWindow.h>
#include <vtkLight.h>
#include <vtkLogger.h>
#include <vtkMatrix4x4.h>
#include <vtkOpenGLRenderWindow.h>
#include <vtkPolyData.h>
#include <vtkPolyDataMapper.h>
#include <vtkProperty.h>
#include <vtkRenderer.h>
#include <vtkShaderProperty.h>
#include <vtkUniforms.h>
#include <vtkUnsignedCharArray.h>
#include <vtk_glad.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <map>
#include <tuple>

namespace tracklens {
namespace {

/// Larger pictures are drawn in tiles, which overlap so that no point is lost at a seam.
constexpr int largestTile = 3968;
constexpr int tileOverlap = 64;
/// A larger collection gives up its memory as soon as it is not shown.
constexpr std::size_t mostCornersKept = 2000;

/// cm. The edges of modules are drawn this much nearer, or their own faces would hide half of them.
constexpr double edgeLift = 0.04;

/// Rounding a smaller point may discard its only pixel.
bool isRound(const Collection& collection) {
    return collection.shape == Shape::Points && collection.size >= 3;
}

/// What decides an actor's shaders.
using Look = std::array<bool, 3>;

Look lookOf(const Collection& collection) {
    return {isRound(collection), collection.lit, collection.fades};
}

vtkSmartPointer<vtkActor> makeActor(const Collection& collection) {
    vtkNew<vtkPolyDataMapper> mapper;
    mapper->SetInputData(vtkNew<vtkPolyData>());
    mapper->SetColorModeToDirectScalars();
    mapper->SetVBOShiftScaleMethod(vtkPolyDataMapper::DISABLE_SHIFT_SCALE);
    auto actor = vtkSmartPointer<vtkActor>::New();
    actor->SetMapper(mapper);
    actor->GetProperty()->SetLighting(collection.lit && collection.shape == Shape::Triangles);
    const std::string tag = "//VTK::Color::Impl";
    if (isRound(collection)) {
        const std::string disc = "\nif (length(gl_PointCoord - 0.5) > 0.5) discard;";
        const std::string ball = "\ndiffuseColor *= 1.15 - 0.75 * length(gl_PointCoord - 0.38);";
        actor->GetShaderProperty()->AddFragmentShaderReplacement(tag, true, tag + disc + (collection.lit ? ball : ""),
                                                                 false);
    }
    if (collection.fades) {
        actor->GetShaderProperty()->AddVertexShaderReplacement(
            tag, true,
            tag + "\nvertexColorVSOutput.rgb = mix(vertexColorVSOutput.rgb, background, "
                  "clamp(dot(fog, vec4(vertexMC.xyz, 1.0)), 0.0, 0.6));",
            false);
    }
    return actor;
}

/// Behind the target, colours fade by a half for each half width of the picture.
void setFog(vtkActor& actor, const Viewport& viewport, Rgba background) {
    const auto perCm = static_cast<float>(-0.5 / viewport.camera().halfWidth);
    const Vector3 eye = viewport.camera().towardsEye();
    const std::array fog{perCm * eye.x, perCm * eye.y, perCm * eye.z,
                         perCm * static_cast<float>(viewport.nearness({}))};
    const auto share = [](std::uint8_t channel) { return static_cast<float>(channel) / 255; };
    const std::array colour{share(background.red), share(background.green), share(background.blue)};
    vtkUniforms* uniforms = actor.GetShaderProperty()->GetVertexCustomUniforms();
    uniforms->SetUniform4f("fog", fog.data());
    uniforms->SetUniform3f("background", colour.data());
}

/// A key light from the upper left and a weaker one from the right, which both turn with the camera.
void addLights(vtkRenderer& renderer) {
    for (const auto& [x, y, intensity] : {std::array{-0.7, 0.9, 0.85}, std::array{1.0, -0.2, 0.3}}) {
        vtkNew<vtkLight> light;
        light->SetLightTypeToCameraLight();
        light->SetPosition(x, y, 1);
        light->SetIntensity(intensity);
        renderer.AddLight(light);
    }
}

Image opaque(Image image) {
    for (Rgba& pixel : image.pixels)
        pixel.alpha = 255;
    return image;
}

/// The colours of `top` are already multiplied by its alpha, as drawing on a clear ground leaves them.
Image laidOver(Image top, const Image& bottom) {
    std::ranges::transform(top.pixels, bottom.pixels, top.pixels.begin(), [](Rgba over, Rgba under) {
        if (over.alpha == 0)
            return Rgba{under.red, under.green, under.blue};
        const auto blend = [&](std::uint8_t Rgba::* channel) {
            return static_cast<std::uint8_t>(
                std::min(255, over.*channel + (under.*channel * (255 - over.alpha) + 127) / 255));
        };
        return Rgba{blend(&Rgba::red), blend(&Rgba::green), blend(&Rgba::blue)};
    });
    return top;
}

/// False if the window gets no OpenGL 3.2.
bool start(vtkRenderWindow* candidate) {
    auto* window = vtkOpenGLRenderWindow::SafeDownCast(candidate);
    if (!window)
        return false;
    window->SetOffScreenRendering(1);
    window->SwapBuffersOff();
    window->SetMultiSamples(0);
    window->Initialize();
    // VTK accepts an older context, and would then call functions that it lacks.
    return window->GetInitialized() && GLAD_GL_VERSION_3_2;
}

/// EGL comes first, since it draws on this machine wherever the display is. VTK would begin with GLX, which on a remote
/// X server gives OpenGL 1.4 or crashes. A window that failed is kept, since its context tells why.
bool startOpenGl(vtkSmartPointer<vtkRenderWindow>& window) {
    // VTK warns of each interface that it lacks.
    vtkObject::GlobalWarningDisplayOff();
    vtkLogger::SetStderrVerbosity(vtkLogger::VERBOSITY_ERROR);
    bool isStarted = false;
    if (!std::getenv("VTK_DEFAULT_OPENGL_WINDOW"))
        isStarted = start(window = vtkSmartPointer<vtkEGLRenderWindow>::New());
    if (!isStarted) {
        window = nullptr;
        isStarted = start(window = vtkSmartPointer<vtkRenderWindow>::New());
    }
    vtkObject::GlobalWarningDisplayOn();
    return isStarted;
}

} // namespace

struct Rasterizer::State {
    struct Drawn {
        vtkSmartPointer<vtkActor> actor;
        std::shared_ptr<const Collection> collection;
    };

    /// All that the image of a backdrop depends on.
    struct Backdrop {
        std::vector<std::shared_ptr<const Collection>> collections;
        Camera camera;
        double width = 0;
        double height = 0;
        double pixelRatio = 0;
        float lineWidthScale = 0;
        Rgba background;

        bool operator==(const Backdrop&) const = default;
    };

    vtkSmartPointer<vtkRenderWindow> window;
    vtkNew<vtkCamera> camera;
    /// The first draws the backdrop, and the second all else, over it.
    std::array<vtkNew<vtkRenderer>, 2> renderers;
    vtkNew<vtkUnsignedCharArray> tile;
    /// By name, its repetition in the scene, and its look. Small ones are kept while absent, with their shaders.
    std::map<std::tuple<std::string, int, Look>, Drawn> drawn;
    Backdrop backdrop;
    Image backdropImage;
    std::string device;

    void show(const Scene& scene, const Viewport& viewport, const RasterOptions& options);
    void aim(const Viewport& viewport);
    void drawTile(const std::array<double, 16>& matrix, int width, int height);
    Image drawTiles(const Viewport& viewport, double ratio);
};

void Rasterizer::State::show(const Scene& scene, const Viewport& viewport, const RasterOptions& options) {
    std::map<std::string, int> uses;
    std::vector<vtkActor*> order;
    // Through the lists themselves: RemoveViewProp() would release an actor's buffers and shaders.
    for (const auto& renderer : renderers)
        renderer->GetViewProps()->RemoveAllItems();
    for (const auto& collection : scene.collections) {
        Drawn& slot = drawn[{collection->name, uses[collection->name]++, lookOf(*collection)}];
        if (!slot.actor)
            slot.actor = makeActor(*collection);
        // Given another input, the mapper would write its shaders anew.
        if (slot.collection != collection)
            slot.actor->GetMapper()->GetInput()->ShallowCopy(toPolyData(*collection));
        slot.collection = collection;
        // Translucent actors write no depth, so they cover each other in the order given.
        slot.actor->SetForceOpaque(collection->solid);
        slot.actor->SetForceTranslucent(!collection->solid);
        slot.actor->GetProperty()->SetOpacity(collection->opacityAt(options.lineWidthScale));
        const auto size = static_cast<float>(collection->sizeAt(options.lineWidthScale) * options.pixelRatio);
        if (collection->shape == Shape::Points)
            slot.actor->GetProperty()->SetPointSize(size);
        else if (collection->shape == Shape::Lines)
            slot.actor->GetProperty()->SetLineWidth(size);
        if (collection->fades)
            setFog(*slot.actor, viewport, options.background);
        if (collection->lit && collection->shape == Shape::Triangles) {
            // On a light ground, deep shadows would be darker than the tracks.
            const double ambient = options.background.green > 127 ? 0.82 : 0.35;
            slot.actor->GetProperty()->SetAmbient(ambient);
            slot.actor->GetProperty()->SetDiffuse(1.03 - ambient);
        } else if (collection->solid) {
            const Vector3 eye = viewport.camera().towardsEye();
            slot.actor->SetPosition(edgeLift * eye.x, edgeLift * eye.y, edgeLift * eye.z);
        }
        renderers[collection->centres.empty() ? 1 : 0]->GetViewProps()->AddItem(slot.actor);
        order.push_back(slot.actor);
    }
    std::erase_if(drawn, [&](const auto& entry) {
        const Drawn& slot = entry.second;
        const bool dropped = slot.collection->corners.size() > mostCornersKept &&
                             std::ranges::find(order, slot.actor.Get()) == order.end();
        if (dropped)
            slot.actor->ReleaseGraphicsResources(window);
        return dropped;
    });
}

void Rasterizer::State::aim(const Viewport& viewport) {
    const Vector3& target = viewport.camera().target;
    const Vector3 eye = viewport.camera().towardsEye();
    const double distance = viewport.camera().distance();
    camera->SetPosition(target.x + distance * eye.x, target.y + distance * eye.y, target.z + distance * eye.z);
    camera->SetFocalPoint(target.x, target.y, target.z);
    camera->SetViewUp(viewport.up().data());
    camera->SetParallelProjection(!viewport.camera().perspective);
}

void Rasterizer::State::drawTile(const std::array<double, 16>& matrix, int width, int height) {
    vtkNew<vtkMatrix4x4> projection;
    projection->DeepCopy(matrix.data());
    camera->SetExplicitProjectionTransformMatrix(projection);
    window->SetSize(width, height);
    window->Render();
    window->GetRGBACharPixelData(0, 0, width - 1, height - 1, 0, tile);
}

Image Rasterizer::State::drawTiles(const Viewport& viewport, double ratio) {
    Image image;
    image.width = std::max(1, static_cast<int>(std::lround(viewport.width() * ratio)));
    image.height = std::max(1, static_cast<int>(std::lround(viewport.height() * ratio)));
    image.pixels.resize(static_cast<std::size_t>(image.width) * image.height);
    const int overlap = std::max(image.width, image.height) > largestTile ? tileOverlap : 0;
    for (int top = 0; top < image.height; top += largestTile) {
        for (int left = 0; left < image.width; left += largestTile) {
            const int width = std::min(largestTile, image.width - left);
            const int height = std::min(largestTile, image.height - top);
            const int fullWidth = width + 2 * overlap;
            const int fullHeight = height + 2 * overlap;
            drawTile(viewport.projectionMatrix({(left - overlap) / ratio, (top - overlap) / ratio}, fullWidth / ratio,
                                               fullHeight / ratio),
                     fullWidth, fullHeight);
            for (int row = 0; row < height; ++row) {
                const vtkIdType source = vtkIdType{fullHeight - 1 - overlap - row} * fullWidth + overlap;
                Rgba* target = &image.pixels[static_cast<std::size_t>(top + row) * image.width + left];
                std::memcpy(static_cast<void*>(target), tile->GetPointer(4 * source), width * sizeof(Rgba));
            }
        }
    }
    return image;
}

Rasterizer::Rasterizer() : m_state(std::make_unique<State>()) {
    const vtkSmartPointer<vtkRenderWindow>& window = m_state->window;
    if (!startOpenGl(m_state->window))
        throw Error("OpenGL 3.2 is not available, so the views cannot be drawn: " + whatOpenGlIsOffered() +
                    ". Install your graphics driver or Mesa (Debian: libgl1-mesa-dri libegl1), or try again with "
                    "LIBGL_ALWAYS_SOFTWARE=1.");
    window->MakeCurrent();
    m_state->device = reinterpret_cast<const char*>(glGetString(GL_RENDERER));

    // VTK's own projection knows neither tiles nor the two scales of the beam-line view.
    m_state->camera->UseExplicitProjectionTransformMatrixOn();
    window->SetNumberOfLayers(2);
    for (int layer = 0; const auto& renderer : m_state->renderers) {
        renderer->SetLayer(layer++);
        renderer->SetUseOIT(false);
        renderer->GetCullers()->RemoveAllItems(); // they would reorder the actors
        renderer->SetActiveCamera(m_state->camera);
        addLights(*renderer);
        window->AddRenderer(renderer);
    }
}

Rasterizer::~Rasterizer() {
    m_state->window->MakeCurrent();
    for (const auto& [key, slot] : m_state->drawn)
        slot.actor->ReleaseGraphicsResources(m_state->window);
}

Image Rasterizer::draw(const Scene& scene, const Viewport& viewport, const RasterOptions& options) {
    State& state = *m_state;
    const auto& [back, front] = state.renderers;
    state.window->MakeCurrent();
    state.window->SetMultiSamples(options.smooth ? 4 : 0);
    back->SetBackground(options.background.red / 255.0, options.background.green / 255.0,
                        options.background.blue / 255.0);
    back->SetBackgroundAlpha(1);
    state.show(scene, viewport, options);
    state.aim(viewport);

    State::Backdrop backdrop{{},
                             viewport.camera(),
                             viewport.width(),
                             viewport.height(),
                             options.pixelRatio,
                             options.lineWidthScale,
                             options.background};
    std::ranges::copy_if(scene.collections, std::back_inserter(backdrop.collections),
                         [](const auto& collection) { return !collection->centres.empty(); });
    if (options.smooth || backdrop.collections.empty())
        return opaque(state.drawTiles(viewport, options.pixelRatio));

    // In software the detector takes longer than the event, so rough pictures reuse its image.
    if (backdrop != state.backdrop) {
        front->GetViewProps()->RemoveAllItems();
        state.backdropImage = state.drawTiles(viewport, options.pixelRatio);
        state.backdrop = std::move(backdrop);
        state.show(scene, viewport, options);
    }
    back->GetViewProps()->RemoveAllItems();
    back->SetBackground(0, 0, 0);
    back->SetBackgroundAlpha(0);
    return laidOver(state.drawTiles(viewport, options.pixelRatio), state.backdropImage);
}

const std::string& Rasterizer::device() const {
    return m_state->device;
}

bool Rasterizer::isSoftware() const {
    return std::ranges::any_of(std::array{"llvmpipe", "softpipe", "SWR", "Software"},
                               [&](const char* name) { return device().find(name) != std::string::npos; });
}

} // namespace tracklens
