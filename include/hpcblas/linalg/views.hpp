// Matrices that own nothing, and the concepts that describe them.
#pragma once

#include <concepts>
#include <cstddef>
#include <span>
#include <type_traits>

namespace hpcblas {

// T{} is zero. Multiplication need not commute, and nothing is ever subtracted.
template <class T>
concept Ring = std::semiregular<T> && requires(const T& a, const T& b) {
    { a + b } -> std::convertible_to<T>;
    { a* b } -> std::convertible_to<T>;
};

inline constexpr std::size_t dynamic = std::dynamic_extent;

namespace detail {

template <class M>
concept Indexed = requires(M& m, std::size_t i) {
    { m.rows() } -> std::convertible_to<std::size_t>;
    { m.cols() } -> std::convertible_to<std::size_t>;
    m(i, i);
};

template <class M>
concept Mdspan = requires(const M& m) {
    requires(M::rank() == 2);
    m.accessor().access(m.data_handle(), m.mapping()(0, 0));
};

}  // namespace detail

// A type with rows(), cols() and (i, j), or an mdspan of rank 2. It may declare static_rows and static_cols.
template <class M>
concept Matrix = detail::Indexed<std::remove_reference_t<M>> || detail::Mdspan<std::remove_cvref_t<M>>;

// Element (i, j) is data[i * row_step + j * col_step].
template <class T, std::size_t Rows = dynamic, std::size_t Cols = dynamic>
struct Strided {
    using value_type = std::remove_const_t<T>;
    static constexpr std::size_t static_rows = Rows, static_cols = Cols;

    T* data;
    std::size_t height, width;
    std::ptrdiff_t row_step, col_step;

    constexpr std::size_t rows() const { return height; }
    constexpr std::size_t cols() const { return width; }
    constexpr T& operator()(std::size_t i, std::size_t j) const {
        return data[std::ptrdiff_t(i) * row_step + std::ptrdiff_t(j) * col_step];
    }
};

template <class T>
constexpr Strided<T> strided(T* data, std::size_t rows, std::size_t cols, std::ptrdiff_t row_step,
                             std::ptrdiff_t col_step) {
    return {data, rows, cols, row_step, col_step};
}

template <class T>
constexpr Strided<T> row_major(T* data, std::size_t rows, std::size_t cols) {
    return {data, rows, cols, std::ptrdiff_t(cols), 1};
}

template <class T>
constexpr Strided<T> col_major(T* data, std::size_t rows, std::size_t cols) {
    return {data, rows, cols, 1, std::ptrdiff_t(rows)};
}

// With extents that are checked at compile time: row_major<2, 3>(data).
template <std::size_t Rows, std::size_t Cols, class T>
constexpr Strided<T, Rows, Cols> row_major(T* data) {
    return {data, Rows, Cols, Cols, 1};
}

template <std::size_t Rows, std::size_t Cols, class T>
constexpr Strided<T, Rows, Cols> col_major(T* data) {
    return {data, Rows, Cols, 1, Rows};
}

// Element (i, j) is whatever at(i, j) gives.
template <class Value, class At, std::size_t Rows = dynamic, std::size_t Cols = dynamic>
struct Mapped {
    using value_type = Value;
    static constexpr std::size_t static_rows = Rows, static_cols = Cols;

    At at;
    std::size_t height, width;

    constexpr std::size_t rows() const { return height; }
    constexpr std::size_t cols() const { return width; }
    constexpr decltype(auto) operator()(std::size_t i, std::size_t j) const { return at(i, j); }
};

namespace detail {

template <class Value, std::size_t Rows = dynamic, std::size_t Cols = dynamic, class At>
constexpr Mapped<Value, At, Rows, Cols> mapped(std::size_t rows, std::size_t cols, At at) {
    return {at, rows, cols};
}

template <class M>
inline constexpr bool is_strided = false;
template <class T, std::size_t Rows, std::size_t Cols>
inline constexpr bool is_strided<Strided<T, Rows, Cols>> = true;

template <class M>
inline constexpr bool is_mapped = false;
template <class Value, class At, std::size_t Rows, std::size_t Cols>
inline constexpr bool is_mapped<Mapped<Value, At, Rows, Cols>> = true;

// Whether an mdspan, from whichever namespace, has the accessor that it would have by default.
template <class M>
inline constexpr bool is_plain_memory = false;
template <template <class...> class Span, class T, class Extents, class Layout, class Accessor>
inline constexpr bool is_plain_memory<Span<T, Extents, Layout, Accessor>> =
    std::is_same_v<Accessor, typename Span<T, Extents, Layout>::accessor_type>&&
    Span<T, Extents, Layout>::is_always_strided();

template <class M>
constexpr auto view_of_mdspan(const M& m) {
    constexpr std::size_t rows = M::static_extent(0);
    constexpr std::size_t cols = M::static_extent(1);
    if constexpr (is_plain_memory<M>) {
        auto* corner = m.data_handle() + (m.extent(0) > 0 && m.extent(1) > 0 ? m.mapping()(0, 0) : 0);
        return Strided<typename M::element_type, rows, cols>{corner, std::size_t(m.extent(0)), std::size_t(m.extent(1)),
                                                             std::ptrdiff_t(m.stride(0)), std::ptrdiff_t(m.stride(1))};
    } else {
        return mapped<typename M::value_type, rows, cols>(
            m.extent(0), m.extent(1), [m](std::size_t i, std::size_t j) -> decltype(auto) {
                return m.accessor().access(m.data_handle(),
                                           m.mapping()(typename M::index_type(i), typename M::index_type(j)));
            });
    }
}

// Any other type may own its elements, so it is referred to rather than copied.
template <class M>
constexpr auto view_of_indexed(M& m) {
    using Value = std::remove_cvref_t<decltype(m(0, 0))>;
    const auto at = [&m](std::size_t i, std::size_t j) -> decltype(auto) { return m(i, j); };
    if constexpr (requires { M::static_rows + M::static_cols; })
        return mapped<Value, M::static_rows, M::static_cols>(m.rows(), m.cols(), at);
    else return mapped<Value>(m.rows(), m.cols(), at);
}

}  // namespace detail

// Any Matrix as a Strided or a Mapped view.
template <Matrix M>
constexpr auto view(M&& m) {
    using Plain = std::remove_cvref_t<M>;
    if constexpr (detail::is_strided<Plain> || detail::is_mapped<Plain>) return Plain(m);
    else if constexpr (detail::Mdspan<Plain>) return detail::view_of_mdspan(m);
    else return detail::view_of_indexed(m);
}

template <Matrix M>
using value_of = typename decltype(view(std::declval<M>()))::value_type;

template <Matrix M>
constexpr auto transpose(M&& matrix) {
    const auto m = view(matrix);
    using View = std::remove_const_t<decltype(m)>;
    if constexpr (detail::is_strided<View>) {
        return Strided<std::remove_pointer_t<decltype(m.data)>, View::static_cols, View::static_rows>{
            m.data, m.cols(), m.rows(), m.col_step, m.row_step};
    } else {
        return detail::mapped<value_of<M>, View::static_cols, View::static_rows>(
            m.cols(), m.rows(), [m](std::size_t i, std::size_t j) -> decltype(auto) { return m(j, i); });
    }
}

// The rows x cols block whose first element is (row, col). Like an index, it must lie within the matrix.
template <Matrix M>
constexpr auto block(M&& matrix, std::size_t row, std::size_t col, std::size_t rows, std::size_t cols) {
    const auto m = view(matrix);
    if constexpr (detail::is_strided<std::remove_const_t<decltype(m)>>) {
        return strided(rows > 0 && cols > 0 ? &m(row, col) : m.data, rows, cols, m.row_step, m.col_step);
    } else {
        return detail::mapped<value_of<M>>(
            rows, cols, [=](std::size_t i, std::size_t j) -> decltype(auto) { return m(row + i, col + j); });
    }
}

// Tiles of tile_rows x tile_cols follow each other row by row, and each is row-major. Tiles on the edges are cut
// short, so the matrix takes exactly rows * cols elements. A tile extent of 0 means the whole side.
template <class T>
constexpr auto tiled(T* data, std::size_t rows, std::size_t cols, std::size_t tile_rows, std::size_t tile_cols) {
    return detail::mapped<std::remove_const_t<T>>(rows, cols, [=](std::size_t i, std::size_t j) -> T& {
        const std::size_t top = tile_rows > 0 ? i - i % tile_rows : 0;
        const std::size_t left = tile_cols > 0 ? j - j % tile_cols : 0;
        const std::size_t height = tile_rows > 0 && tile_rows < rows - top ? tile_rows : rows - top;
        const std::size_t width = tile_cols > 0 && tile_cols < cols - left ? tile_cols : cols - left;
        return data[top * cols + left * height + (i - top) * width + (j - left)];
    });
}

}  // namespace hpcblas
