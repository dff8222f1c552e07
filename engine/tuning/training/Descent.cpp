#include "engine/tuning/training/Descent.h"

#include "engine/reco/selector/Network.h"

#include <Eigen/Core>

#include <algorithm>
#include <random>

namespace tracklens {
namespace {

constexpr std::size_t batchSize = 256;
constexpr std::size_t passes = 40; ///< over the rows, within the next two
constexpr std::size_t fewestBatches = 2'000;
constexpr std::size_t mostBatches = 40'000;
constexpr float startRate = 0.01F;

constexpr std::size_t weightCount = sizeof(Network) / sizeof(float);
using Weights = std::array<float, weightCount>;
using Batch = std::array<const TrainingRow*, batchSize>;

/// gradient[i] += inputs[i] · error, for each input i.
template <std::size_t Inputs, std::size_t Outputs>
void addOuterProduct(const float* inputs, const float* error, float (&gradient)[Inputs][Outputs], float* bias) {
    TL_UNROLL
    for (std::size_t k = 0; k < Outputs; k += neuronLanes) {
        const Neurons errors = loadNeurons(error + k);
        storeNeurons(bias + k, loadNeurons(bias + k) + errors);
        for (std::size_t input = 0; input < Inputs; ++input)
            storeNeurons(gradient[input] + k, loadNeurons(gradient[input] + k) + errors * inputs[input]);
    }
}

void backPropagate(const Network& network, const Batch& batch, Network& gradient) {
    float transposed[Network::narrow][Network::wide];
    for (std::size_t i = 0; i < Network::wide; ++i) {
        for (std::size_t j = 0; j < Network::narrow; ++j)
            transposed[j][i] = network.second[i][j];
    }
    for (const TrainingRow* row : batch) {
        const Activations a = activate(network, row->inputs);
        const float error = row->weight * (1 / (1 + std::exp(-(a.output + row->offset))) - row->label);
        gradient.lastBias += error;
        float narrow[Network::narrow];
        for (std::size_t k = 0; k < Network::narrow; k += neuronLanes) {
            const Neurons active = loadNeurons(a.narrow + k);
            storeNeurons(gradient.last + k, loadNeurons(gradient.last + k) + active * error);
            storeNeurons(narrow + k, choose(active > 0, loadNeurons(network.last + k) * error, Neurons{}));
        }
        addOuterProduct(a.wide, narrow, gradient.second, gradient.secondBias);
        float wide[Network::wide];
        TL_UNROLL
        for (std::size_t k = 0; k < Network::wide; k += neuronLanes) {
            Neurons sum{};
            for (std::size_t j = 0; j < Network::narrow; ++j)
                sum += loadNeurons(transposed[j] + k) * narrow[j];
            storeNeurons(wide + k, choose(loadNeurons(a.wide + k) > 0, sum, Neurons{}));
        }
        addOuterProduct(row->inputs.data(), wide, gradient.first, gradient.firstBias);
    }
}

/// Both versions give the same bits. This function handles no vector itself: where nothing is inlined, as in a debug
/// build, AVX2 code would pass one otherwise than the functions that it calls expect.
/// Clang cannot flatten a cloned function, and the loader would choose a clone before ThreadSanitizer has started.
#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
[[gnu::target_clones("avx2", "default"), gnu::flatten]]
#endif
void addGradient(const Network& network, const Batch& batch, Network& gradient) {
    backPropagate(network, batch, gradient);
}

} // namespace

Network fitNetwork(std::span<const TrainingRow> rows, std::uint64_t seed, const std::function<void(double)>& progress) {
    std::mt19937_64 random(seed);
    // Uniform within ±√(3 / inputs) keeps the variance from layer to layer.
    Weights weights;
    for (float& weight : weights)
        weight = 0.3F * (static_cast<float>(random() >> 40) / (1 << 23) - 1);

    Eigen::Map<Eigen::ArrayXf> values(weights.data(), weightCount);
    Eigen::ArrayXf mean = Eigen::ArrayXf::Zero(weightCount);
    Eigen::ArrayXf meanSquare = mean;
    const std::size_t batches = std::clamp(passes * rows.size() / batchSize, fewestBatches, mostBatches);
    // Few rows need a stronger pull towards 0, or the network learns them by heart.
    const float weightDecay = std::min(0.02F + 1e4F / static_cast<float>(rows.size()), 2.0F);
    for (std::size_t step = 0; step < batches; ++step) {
        const float done = static_cast<float>(step) / static_cast<float>(batches);
        if (step % 256 == 0)
            progress(done);
        Batch batch;
        for (const TrainingRow*& row : batch) {
            row = &rows[random() % rows.size()];
            __builtin_prefetch(row);
            __builtin_prefetch(&row->label);
        }
        Network sum{};
        addGradient(std::bit_cast<Network>(weights), batch, sum);
        const auto flat = std::bit_cast<Weights>(sum);
        const Eigen::Map<const Eigen::ArrayXf> gradient(flat.data(), weightCount);
        // The small terms keep the sums of a neuron that never fires from becoming denormal, which is slow.
        mean = 0.9F * mean + 0.1F * gradient + 1e-20F;
        meanSquare = 0.99F * meanSquare + 0.01F * gradient.square() + 1e-10F;
        // The rate rises over the first fiftieth, while those means settle, and then falls to 0.
        const float rate = startRate * std::min(50 * done, 1 - done);
        values -= rate * (mean / meanSquare.sqrt() + weightDecay * values);
    }
    return std::bit_cast<Network>(weights);
}

} // namespace tracklens
