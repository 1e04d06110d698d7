# Makes Julia compute with the hpcblas beside this file. What hpcblas lacks stays with Julia's own OpenBLAS.
let BLAS = Base.require(Base.PkgId(Base.UUID("37e2e46d-f89d-539d-b4ee-838fcccc9c8e"), "LinearAlgebra")).BLAS
    BLAS.lbt_forward(joinpath(@__DIR__, "libhpcblas.so.0"); clear = false, suffix_hint = "64_")
end
