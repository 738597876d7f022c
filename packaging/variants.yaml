# What computes Fourier transforms on a GPU. `recipe.yaml` is built once for each.
transforms: [cufft, absent]
