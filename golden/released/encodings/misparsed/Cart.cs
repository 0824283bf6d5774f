// 1. SECTION: Imports and constants
using System.Linq;

namespace Shop;
// end of 1

// 2. SECTION: class K�
/// <summary>
/// What a <see cref="Customer"/> has picked.
/// </summary>
public class Körbe
{
    // 2.1 Total [calls: 2.2]
    public int Total
    {
        get { return lines.Sum(line => Cost(line)); }
    }
    // end of 2.1

    #region Helpers
    // 2.2 Cost()
    [Pure]
    private int Cost(Line line)
    {
        return line.Quantity * line.Price;
    }
    // end of 2.2
    #endregion

    // 2.3 operator +() [calls: 2]
    public static Körbe operator +(Körbe left, Körbe right)
    {
        return new Körbe();
    }
    // end of 2.3
}
// end of 2
// Ren�
