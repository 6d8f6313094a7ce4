//! Reads what `objdump` prints.

use std::collections::HashMap;

pub struct Listing<'text> {
    pub functions: Vec<Function<'text>>,
    /// The index of the function that starts at each address.
    starts: HashMap<u64, usize>,
    /// What the dynamic linker puts in each slot, such as those of the global offset table, by the slot's address.
    slots: HashMap<u64, &'text str>,
}

pub struct Function<'text> {
    pub name: &'text str,
    pub text: &'text str,
    pub instructions: Vec<Instruction<'text>>,
}

pub struct Instruction<'text> {
    pub address: u64,
    pub mnemonic: &'text str,
    /// With objdump's comment, if it made one.
    pub operands: &'text str,
}

pub fn hexadecimal(text: &str) -> Option<u64> {
    u64::from_str_radix(text.trim().trim_start_matches("0x"), 16).ok()
}

impl<'text> Listing<'text> {
    /// Takes the output of `--disassemble` and of `--dynamic-reloc`.
    pub fn parse(code: &'text str, relocations: &'text str) -> Self {
        let functions: Vec<_> = code.split("\n\n").filter_map(Function::parse).collect();
        let starts = functions.iter().enumerate().map(|(index, it)| (it.instructions[0].address, index)).collect();
        let slot = |line: &'text str| {
            let [address, _, target] = line.split_whitespace().collect::<Vec<_>>()[..] else { return None };
            Some((hexadecimal(address)?, target))
        };
        Self { slots: relocations.lines().filter_map(slot).collect(), starts, functions }
    }

    /// The program's own function that a slot points to.
    pub fn function_in_slot(&self, slot: u64) -> Option<&Function<'text>> {
        let start = hexadecimal(self.slots.get(&slot)?.strip_prefix("*ABS*+")?)?;
        Some(&self.functions[*self.starts.get(&start)?])
    }

    /// The name of that function, or of a library's.
    pub fn name_in_slot(&self, slot: u64) -> Option<&'text str> {
        let import = || self.slots.get(&slot).filter(|target| !target.starts_with('*'))?.split('@').next();
        self.function_in_slot(slot).map(|function| function.name).or_else(import)
    }
}

impl<'text> Function<'text> {
    fn parse(text: &'text str) -> Option<Self> {
        let name = text.lines().next()?.split_once(" <")?.1.strip_suffix(">:")?;
        let instructions: Vec<_> = text.lines().filter_map(Instruction::parse).collect();
        (!instructions.is_empty()).then_some(Self { name, text, instructions })
    }
}

impl<'text> Instruction<'text> {
    fn parse(line: &'text str) -> Option<Self> {
        let (address, mut text) = line.split_once(":\t")?;
        for prefix in ["notrack ", "bnd ", "repz ", "addr32 "] {
            text = text.trim_start_matches(prefix);
        }
        let (mnemonic, operands) = text.split_once([' ', '\t']).unwrap_or((text, ""));
        Some(Self { address: hexadecimal(address)?, mnemonic, operands: operands.trim() })
    }

    /// The address and the symbol of a direct jump's or call's target, which is its last operand.
    pub fn target(&self) -> Option<(u64, &'text str)> {
        let (operands, symbol) = self.operands.split("  // ").next()?.split_once(" <")?;
        // An indirect one has only a comment on where it reads its target.
        let address = operands.rsplit(", ").next()?;
        Some((hexadecimal(address)?, symbol.strip_suffix('>')?))
    }

    /// The address that an operand such as `*0x18(%rip)  # 4717 <...>` reads.
    pub fn commented_address(&self) -> Option<u64> {
        hexadecimal(self.operands.split_once("# ")?.1.split(' ').next()?)
    }
}
