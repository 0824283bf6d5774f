using System.Linq;

namespace Shop;

/// <summary>
/// What a <see cref="Customer"/> has picked.
/// </summary>
public class Cart
{
    public int Total
    {
        get { return lines.Sum(line => Cost(line)); }
    }

    #region Helpers
    [Pure]
    private int Cost(Line line)
    {
        return line.Quantity * line.Price;
    }
    #endregion

    public static Cart operator +(Cart left, Cart right)
    {
        return new Cart();
    }
}
