// Holds the binding's functions, structs and constants to the headers, as tests/compat/describe.awk lists them.
using System.Reflection;
using System.Runtime.InteropServices;
using System.Text.RegularExpressions;

namespace Tests;

public class DeclarationTests
{
    private const BindingFlags Own = BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Instance;
    private static readonly string Headers = File.ReadAllText(Path.Join(Work, "declarations.txt"));
    private static readonly Type Native = typeof(Chart).Assembly.GetType("Stance.Native")!;
    private static readonly MethodInfo[] Functions = [.. Native.GetMethods().Where(method => method.Attributes.HasFlag(MethodAttributes.PinvokeImpl))];

    // The structs whose C name is not "stance_" and their own.
    private static readonly Dictionary<Type, string> Renamed = new()
    {
        [typeof(GroupStats)] = "stats",
        [typeof(RunningTimer)] = "timer",
        [typeof(BoneMixer)] = "rig_mixer",
        [typeof(Limb)] = "rig_limb",
        [typeof(Wall)] = "rig_wall",
        [typeof(WallContact)] = "rig_contact",
        [typeof(Gait)] = "rig_gait",
    };

    private static readonly Dictionary<string, Type> Numbers = new()
    {
        ["void"] = typeof(void),
        ["bool"] = typeof(byte),
        ["char"] = typeof(byte),
        ["uint16_t"] = typeof(ushort),
        ["int32_t"] = typeof(int),
        ["uint32_t"] = typeof(uint),
        ["int64_t"] = typeof(long),
        ["uint64_t"] = typeof(ulong),
        ["size_t"] = typeof(nuint),
        ["float"] = typeof(float),
        ["double"] = typeof(double),
    };

    [Fact]
    public void EachFunctionIsAsInItsHeader()
    {
        Assert.NotEmpty(Functions);
        Assert.All(Functions, function => AssertSignature(function, $@"^function (.*?) ?{function.GetCustomAttribute<DllImportAttribute>()!.EntryPoint}\((.*)\)$"));
    }

    [Fact]
    public void EachCallbackIsAsInItsHeader()
    {
        Type[] callbacks = [.. Native.GetNestedTypes().Where(type => type.IsSubclassOf(typeof(Delegate)))];
        Assert.NotEmpty(callbacks);
        Assert.All(callbacks, type => AssertSignature(type.GetMethod("Invoke")!, $@"^typedef (.*?) ?\(\*stance_{Snake(type.Name)}\)\((.*)\)$"));
    }

    [Fact]
    public void EachStructIsLaidOutAsInItsHeader()
    {
        var structs = Functions.SelectMany(function => function.GetParameters()).Select(parameter => parameter.ParameterType)
            .Select(type => type.GetElementType() ?? type).Where(IsStruct).Distinct().ToList();
        Assert.Contains(typeof(Sample), structs);
        Assert.All(structs, type =>
        {
            Match size = Regex.Match(Headers, $@"^struct {NameInC(type)} of (\d+)$", RegexOptions.Multiline);
            Assert.True(!size.Success || int.Parse(size.Groups[1].Value) == Marshal.SizeOf(type), $"the size of {type}");
            foreach (FieldInfo field in type.GetFields(Own).Where(field => field.Name is not ("reserved" or "sums")))
            {
                // These two are each one word in C#: a union, and a slot with its generation.
                var (name, word) = field.Name switch { "bits" => ("as", "int64_t"), "place" => ("slot", "uint64_t"), _ => (Snake(field.Name), null) };
                Match declared = Find($@"^field {NameInC(type)}: (.*[ *]){name} at (\d+)$");
                Assert.Equal(int.Parse(declared.Groups[2].Value), (int)Marshal.OffsetOf(type, field.Name));
                AssertType(word ?? declared.Groups[1].Value, field.FieldType);
            }
        });
    }

    [Theory]
    [InlineData(typeof(Status), "(ERROR_)?")]
    [InlineData(typeof(DataType), "")]
    [InlineData(typeof(ItemKind), "ITEM_")]
    [InlineData(typeof(Traits), "IS_")]
    [InlineData(typeof(ReportKind), "REPORT_")]
    [InlineData(typeof(Bend), "RIG_BEND_")]
    public void EachEnumHasTheNumbersOfItsHeader(Type type, string prefix) =>
        Assert.All(Enum.GetNames(type).Except(["None"]), name => AssertConstant(prefix, name, Enum.Parse(type, name)));

    [Fact]
    public void SoHaveTheOtherConstants()
    {
        Assert.All(Native.GetFields().Where(field => field.IsLiteral), field => AssertConstant("", field.Name, field.GetValue(null)!));
        Assert.All(Enum.GetValues<ReportKind>(), kind => Assert.Equal((Reports)(1 << (int)kind), Enum.Parse<Reports>(kind.ToString())));
        AssertConstant("", "Second", Duration.FlicksPerSecond);
        Assert.StartsWith(Chart.RuntimeVersion, typeof(Chart).Assembly.GetName().Version!.ToString());
    }

    // IL2CPP can call only static methods from C, and only those that say so.
    [Fact]
    public void EachCallbackSuitsCompilingAheadOfTime()
    {
        Delegate[] callbacks = [.. typeof(Chart).Assembly.GetTypes().Where(type => !type.ContainsGenericParameters)
            .SelectMany(type => type.GetFields(BindingFlags.NonPublic | BindingFlags.Static))
            .Where(field => field.FieldType.DeclaringType == Native && field.IsInitOnly).Select(field => field.GetValue(null)).OfType<Delegate>()];
        Assert.NotEmpty(callbacks);
        Assert.All(callbacks, callback => Assert.True(
            callback.Method.IsStatic && callback.Method.CustomAttributes.Any(it => it.AttributeType.Name == "MonoPInvokeCallbackAttribute")));
    }

    private static string Snake(string name) => Regex.Replace(name, "(?<=.)[A-Z]", "_$0").ToLowerInvariant();

    private static bool IsStruct(Type type) => type is { IsValueType: true, IsPrimitive: false, IsEnum: false } && type != typeof(void);

    private static string NameInC(Type type) => "stance_" + Renamed.GetValueOrDefault(type, Snake(type.Name));

    private static Match Find(string pattern)
    {
        Match found = Regex.Match(Headers, pattern, RegexOptions.Multiline);
        Assert.True(found.Success, $"no header has {pattern}");
        return found;
    }

    private static void AssertConstant(string prefix, string name, object value) =>
        Find($"^constant STANCE_{prefix}{Snake(name).ToUpperInvariant()} {Convert.ToInt64(value)}$");

    private static void AssertSignature(MethodInfo method, string pattern)
    {
        Match declared = Find(pattern);
        string[] parameters = [.. declared.Groups[2].Value.Split(", ").Where(type => type != "void")];
        AssertType(declared.Groups[1].Value, method.ReturnType);
        Assert.Equal(parameters.Length, method.GetParameters().Length);
        Assert.All(method.GetParameters(), parameter => AssertType(parameters[parameter.Position], parameter.ParameterType));
    }

    private static void AssertType(string declared, Type actual)
    {
        string name = declared.Replace("const ", "").Trim();
        Match alias = Regex.Match(Headers, $@"^typedef (\w+) {Regex.Escape(name)}$", RegexOptions.Multiline);
        if (alias.Success)
        {
            AssertType(alias.Groups[1].Value, actual);
        }
        else if (name.EndsWith('*') || Headers.Contains($"(*{name})"))
        {
            Assert.True(actual.IsPointer || actual == typeof(IntPtr), $"{actual} for {declared}");
            if (actual.IsPointer && actual != typeof(void*) && name != "void *")
            {
                AssertType(name[..^1], actual.GetElementType()!);
            }
        }
        else if (IsStruct(actual))
        {
            Assert.Equal(name, NameInC(actual));
        }
        else
        {
            Assert.Equal(Numbers[name], actual.IsEnum ? actual.GetEnumUnderlyingType() : actual);
        }
    }
}
